package dev.trimtab.cli.flags;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.platform.prometheus.PromQl;
import dev.trimtab.scaler.vertical.live.PrometheusHistory;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Where the recommender's history is kept. Names and defaults are those of {@code vpa-recommender}. */
@RegisterForReflection
@Command
final class HistoryFlags {
    @Option(
            names = "--storage",
            paramLabel = "KIND",
            description = "Where vertical history comes from: checkpoint or prometheus.")
    String storage = "checkpoint";

    @Option(
            names = "--history-length",
            paramLabel = "DURATION",
            defaultValue = "8d",
            description = "How much of it is read from Prometheus.")
    Duration length = Duration.ofDays(8);

    @Option(
            names = "--history-resolution",
            paramLabel = "DURATION",
            defaultValue = "1h",
            description = "The step at which it is read.")
    Duration resolution = Duration.ofHours(1);

    @Option(names = "--history-cpu-metric", paramLabel = "NAME", description = "The counter of CPU seconds.")
    String cpuMetric = "container_cpu_usage_seconds_total";

    @Option(names = "--history-memory-metric", paramLabel = "NAME", description = "The gauge of memory bytes.")
    String memoryMetric = "container_memory_working_set_bytes";

    @Option(
            names = "--prometheus-cadvisor-job-name",
            paramLabel = "NAME",
            description = "The job of those two; empty for any.")
    String job = "kubernetes-cadvisor";

    @Option(names = "--container-namespace-label", paramLabel = "LABEL", description = "Their label for the namespace.")
    String namespaceLabel = "namespace";

    @Option(names = "--container-pod-name-label", paramLabel = "LABEL", description = "Their label for the pod.")
    String podLabel = "pod_name";

    @Option(names = "--container-name-label", paramLabel = "LABEL", description = "Their label for the container.")
    String containerLabel = "name";

    @Option(
            names = "--metric-for-pod-labels",
            paramLabel = "SELECTOR",
            description = "The series that carry pods' labels.")
    String labelSeries = "up{job=\"kubernetes-pods\"}";

    @Option(names = "--pod-label-prefix", paramLabel = "TEXT", description = "What precedes a pod's label in them.")
    String labelPrefix = "pod_label_";

    @Option(names = "--pod-namespace-label", paramLabel = "LABEL", description = "Their label for the namespace.")
    String labelSeriesNamespace = "kubernetes_namespace";

    @Option(names = "--pod-name-label", paramLabel = "LABEL", description = "Their label for the pod.")
    String labelSeriesPod = "kubernetes_pod_name";

    /** Null where checkpoints are used. */
    PrometheusHistory.@Nullable Config config(PrometheusFlags prometheus) {
        if (storage.isEmpty() || storage.equals("checkpoint")) {
            return null;
        }
        if (!storage.equals("prometheus")) {
            throw new BadInput("--storage must be checkpoint or prometheus, not '" + storage + "'");
        }
        return new PrometheusHistory.Config(
                prometheus.config().orElseThrow(() -> new BadInput("--storage=prometheus needs --prometheus-address")),
                FlagChecks.atLeast("--history-length", length, Duration.ofSeconds(1)),
                FlagChecks.atLeast("--history-resolution", resolution, Duration.ofSeconds(1)),
                new PrometheusHistory.UsageSeries(
                        named("--history-cpu-metric", cpuMetric, PromQl::metric),
                        named("--history-memory-metric", memoryMetric, PromQl::metric),
                        job,
                        named("--container-namespace-label", namespaceLabel, PromQl::label),
                        named("--container-pod-name-label", podLabel, PromQl::label),
                        named("--container-name-label", containerLabel, PromQl::label)),
                new PrometheusHistory.LabelSeries(
                        labelSeries,
                        labelPrefix,
                        named("--pod-namespace-label", labelSeriesNamespace, PromQl::label),
                        named("--pod-name-label", labelSeriesPod, PromQl::label)));
    }

    private static String named(String flag, String value, UnaryOperator<String> check) {
        try {
            return check.apply(value);
        } catch (BadInput e) {
            throw new BadInput(flag + ": " + e.getMessage(), e);
        }
    }
}
