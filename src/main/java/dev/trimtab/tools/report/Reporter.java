package dev.trimtab.tools.report;

import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Selector;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.prometheus.Prometheus;
import dev.trimtab.scaler.nodes.provider.CloudProvider;
import dev.trimtab.scaler.vertical.recommender.RecommenderConfig;
import dev.trimtab.tools.report.advice.ClusterAdvice;
import dev.trimtab.tools.report.read.ClusterReader;
import dev.trimtab.tools.report.read.ClusterReading;
import dev.trimtab.tools.report.read.HistorySteps;
import dev.trimtab.tools.report.read.RecordedUsage;
import dev.trimtab.tools.report.read.RunningWorkload;
import dev.trimtab.tools.report.read.SampledUsage;
import dev.trimtab.tools.report.read.UsageQueries;
import dev.trimtab.tools.report.read.WorkloadHistory;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The steps of a report. */
public final class Reporter {
    private static final int MOST_MISSING = 20;

    /**
     * What to report on, and from where.
     *
     * @param namespace empty for all
     * @param sampling for how long the metrics API is polled where there is no history at all
     */
    public record Config(
            String namespace,
            Selector selector,
            RecommenderConfig recommender,
            ClusterAdvice.Config advice,
            Optional<Prometheus.Config> prometheus,
            UsageQueries queries,
            Duration historyLength,
            Duration resolution,
            Duration sampling) {}

    private final ApiServer api;
    private final Config config;
    private final Consumer<String> progress;
    private final HistorySteps steps;
    private final Instant now;
    private final Set<String> missing = new LinkedHashSet<>();
    private final Optional<RecordedUsage> recorded;
    private int tenthsShown;

    public Reporter(ApiServer api, Config config, Consumer<String> progress, Instant now) {
        this.api = api;
        this.config = config;
        this.progress = progress;
        this.now = now.truncatedTo(ChronoUnit.SECONDS);
        steps = HistorySteps.before(now, config.historyLength(), config.resolution());
        recorded = config.prometheus()
                .map(server -> new RecordedUsage(new Prometheus(server), config.queries(), steps, this::lacks));
    }

    /** Closes the provider. */
    public ClusterAdvice run(Optional<CloudProvider> provider) {
        progress.accept("Reading the cluster");
        ClusterReading cluster = new ClusterReader(api, config.namespace(), this::lacks).read(provider, now);
        List<RunningWorkload> workloads = RunningWorkload.in(cluster, config.namespace(), config.selector());
        Map<Ref.Id, WorkloadHistory> fromPrometheus = recorded.map(source -> source.read(
                        workloads, cluster, config.recommender(), done -> showProgress(done, workloads.size())))
                .orElse(Map.of());
        List<WorkloadHistory> histories = workloads.stream()
                .map(workload -> Objects.requireNonNullElseGet(
                        fromPrometheus.get(workload.ref().id()),
                        () -> new WorkloadHistory(workload, cluster, config.recommender())))
                .toList();
        fillIn(histories, cluster);
        progress.accept("Sizing " + workloads.size() + " workloads, and packing their pods");
        return ClusterAdvice.of(cluster, histories, steps, config.advice(), missing);
    }

    /** At each step of the history; NaN where it is not known. */
    public double[] nodeCounts() {
        return recorded.map(RecordedUsage::nodeCounts).orElseGet(() -> new double[0]);
    }

    /** From checkpoints, and else from the metrics API. */
    private void fillIn(List<WorkloadHistory> histories, ClusterReading cluster) {
        List<WorkloadHistory> rest = histories.stream()
                .filter(history -> history.origin() == WorkloadHistory.Origin.NONE)
                .toList();
        rest.forEach(history -> history.restoreCheckpoints(cluster));
        long without = rest.stream()
                .filter(history -> history.origin() == WorkloadHistory.Origin.NONE
                        && !history.workload().pods().isEmpty())
                .count();
        if (histories.isEmpty()) {
            lacks("No workload matches"
                    + (config.namespace().isEmpty() ? "." : " in namespace " + config.namespace() + "."));
        }
        if (without > 0) {
            lacks(without + " of " + histories.size()
                    + " workloads have no history, and a sample is too short to shrink by, so their requests are only raised. "
                    + (recorded.isPresent()
                            ? "Prometheus has no container_cpu_usage_seconds_total with their namespace, pod and container."
                            : "Give --prometheus-url to see what they could save."));
        }
        if (rest.stream().anyMatch(history -> !history.workload().pods().isEmpty())) {
            Duration length = without > 0 && rest.size() == histories.size() ? config.sampling() : Duration.ZERO;
            progress.accept("Sampling the metrics API" + (length.isZero() ? "" : " for " + Durations.format(length)));
            new SampledUsage(api, config.namespace(), cluster.view())
                    .addTo(rest, length)
                    .ifPresent(why -> lacks("Present use is not known, since " + why + "."));
        }
        if (recorded.isEmpty()) {
            lacks("Without Prometheus, throttling and the OOM kills of past pods are not known.");
        }
    }

    private synchronized void showProgress(int done, int all) {
        if (10 * done / all > tenthsShown) {
            tenthsShown = 10 * done / all;
            progress.accept("Read the history of " + done + " of " + all + " workloads");
        }
    }

    private synchronized void lacks(String sentence) {
        if (missing.size() < MOST_MISSING) {
            missing.add(sentence);
        }
    }
}
