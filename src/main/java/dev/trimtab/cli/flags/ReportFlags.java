package dev.trimtab.cli.flags;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Selector;
import dev.trimtab.platform.prometheus.PromQl;
import dev.trimtab.scaler.nodes.group.GroupOptions;
import dev.trimtab.scaler.nodes.provider.CloudProvider;
import dev.trimtab.scaler.nodes.provider.ProviderContext;
import dev.trimtab.tools.report.Reporter;
import dev.trimtab.tools.report.advice.ClusterAdvice;
import dev.trimtab.tools.report.read.UsageQueries;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What a report is about, and the flags of {@code run} that bear on it: a picocli mixin. */
@RegisterForReflection
@Command
public final class ReportFlags {
    private static final int MOST_STEPS = 20_000;

    /** The default of {@code --expendable-pods-priority-cutoff}. */
    private static final int EXPENDABLE_BELOW = -10;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "Size only this namespace's workloads. The default is all.")
    String namespace = "";

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            description = "Size only the workloads that have these labels, or whose pods have.")
    String selector = "";

    @Mixin
    PrometheusFlags prometheus = new PrometheusFlags();

    @Option(
            names = "--prometheus-label",
            paramLabel = "NAME=VALUE",
            description = "Read only the series with this label, as for one cluster of many. Repeatable.")
    Map<String, String> labels = new TreeMap<>();

    @Option(
            names = "--history-length",
            paramLabel = "DURATION",
            defaultValue = "8d",
            description = "How much history is read from Prometheus.")
    Duration length;

    @Option(
            names = "--history-resolution",
            paramLabel = "DURATION",
            defaultValue = "5m",
            description = "The step at which it is read.")
    Duration resolution;

    @Option(
            names = "--sample-for",
            paramLabel = "DURATION",
            defaultValue = "15s",
            description = "How long the metrics API is sampled if there is no history.")
    Duration sampling;

    @Option(
            names = "--min-history-to-shrink",
            paramLabel = "DURATION",
            defaultValue = "24h",
            description = "With less history than this, requests are only raised.")
    Duration historyToShrink;

    @Mixin
    ProviderFlags provider = new ProviderFlags();

    @Mixin
    KeepFlags keep = new KeepFlags();

    @Mixin
    RecommenderFlags recommender = new RecommenderFlags();

    /** Throws {@link BadInput} that names the flag. */
    public Reporter.Config config() {
        Duration step = FlagChecks.atLeast("--history-resolution", resolution, Duration.ofSeconds(10))
                .truncatedTo(ChronoUnit.SECONDS);
        if (FlagChecks.atLeast("--history-length", length, step).dividedBy(step) > MOST_STEPS) {
            throw new BadInput("--history-length has more than " + MOST_STEPS + " steps of --history-resolution");
        }
        named(
                "--prometheus-label",
                () -> labels.keySet().stream().map(PromQl::label).toList());
        return new Reporter.Config(
                namespace.isEmpty() ? "" : FlagChecks.namespace("--namespace", namespace),
                named("--selector", () -> Selector.parse(selector)),
                recommender.config(),
                new ClusterAdvice.Config(historyToShrink, provider.prices(), keep.rules(1, EXPENDABLE_BELOW, "")),
                prometheus.config(),
                new UsageQueries(labels),
                length,
                step,
                sampling);
    }

    /** Without {@code --cloud-provider}, Cluster API's where the cluster has its Machines and they may be listed. */
    public Optional<Function<ProviderContext, CloudProvider>> provider(BooleanSupplier hasMachines) {
        return provider.checked(GroupOptions.NONE, provider.usualDoubt())
                .or(() -> Optional.of(provider.clusterApi(System.getenv())).filter(_ -> hasMachines.getAsBoolean()))
                .map(Supplier::get);
    }

    private static <T> T named(String flag, Supplier<T> parse) {
        try {
            return parse.get();
        } catch (IllegalArgumentException e) {
            throw new BadInput(flag + ": " + e.getMessage(), e);
        }
    }
}
