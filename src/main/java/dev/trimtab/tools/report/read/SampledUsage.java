package dev.trimtab.tools.report.read;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.UsagePoller;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/** Polls the metrics API, for the workloads of which Prometheus has nothing. The namespace is empty for all. */
public record SampledUsage(ApiServer api, String namespace, ClusterView view) {
    /** That of metrics-server. */
    private static final Duration RESOLUTION = Duration.ofSeconds(15);

    /** Returns why it failed, if it did. Without a length it polls once. */
    public Optional<String> addTo(List<WorkloadHistory> histories, Duration length) {
        for (Duration left = length; ; left = left.minus(RESOLUTION)) {
            view.usage(UsagePoller.read(api, namespace, view.pods(), InstantSource.system()));
            histories.forEach(history -> history.workload()
                    .pods()
                    .forEach(pod -> view.plausibleUsage(pod).ifPresent(sample -> history.addSample(pod, sample))));
            if (view.usage().failure() != null || !left.isPositive()) {
                return Optional.ofNullable(view.usage().failure());
            }
            Uninterruptibles.sleepUninterruptibly(Comparators.min(left, RESOLUTION));
        }
    }
}
