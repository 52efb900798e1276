package dev.trimtab.scaler.predictive.source.embedded;

import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodUsage;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Usage;
import dev.trimtab.scaler.predictive.publishing.ForecastMetric;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** A workload's total from one poll of the metrics API. */
final class WorkloadUsage {
    private WorkloadUsage() {}

    /** Ready pods without a sample count as the average of the rest. If that is over half of them, there is no total. */
    static OptionalDouble total(ClusterView view, Usage usage, Ref workload, ForecastMetric.Type type) {
        double total = 0;
        int measured = 0;
        int unmeasured = 0;
        for (Pod pod : view.podsOf(workload.id())) {
            OptionalDouble used =
                    pod.finished() ? OptionalDouble.empty() : of(usage.pods().get(pod.key()), type);
            if (used.isPresent()) {
                total += used.getAsDouble();
                measured++;
            } else if (pod.ready() && !pod.terminating()) {
                unmeasured++;
            }
        }
        return measured == 0 || unmeasured > measured
                ? OptionalDouble.empty()
                : OptionalDouble.of(total * (measured + unmeasured) / measured);
    }

    private static OptionalDouble of(@Nullable PodUsage sample, ForecastMetric.Type type) {
        if (sample == null) {
            return OptionalDouble.empty();
        }
        boolean cpu = type == ForecastMetric.Type.CPU;
        var amounts = sample.containers().stream()
                .mapToDouble(container -> cpu ? container.cpuMillis() : container.memoryBytes())
                .summaryStatistics();
        return amounts.getCount() == 0 || amounts.getMin() < 0
                ? OptionalDouble.empty()
                : OptionalDouble.of(amounts.getSum() / (cpu ? 1000 : 1));
    }
}
