package dev.trimtab.scaler.horizontal.spec;

import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.core.model.metric.Metric;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An HPA or a HorizontalScaler, valid and with its defaults filled in.
 *
 * @param behavior null selects the older rules, which differ from an empty {@code behavior}
 * @param status as the cluster has it
 */
public record Autoscaler(
        Ref ref,
        long generation,
        Ref target,
        int minReplicas,
        int maxReplicas,
        List<Metric> metrics,
        @Nullable Behavior behavior,
        Floors floors,
        Status status) {

    public boolean isHpa() {
        return ref.kind().equals("HorizontalPodAutoscaler");
    }

    /** The same with the minimum that its schedules give at this time. */
    public Autoscaler at(Instant now) {
        Schedule.Window open = floors.at(now).open();
        return open == null || open.minReplicas() <= minReplicas
                ? this
                : new Autoscaler(
                        ref,
                        generation,
                        target,
                        Math.min(open.minReplicas(), maxReplicas),
                        maxReplicas,
                        metrics,
                        behavior,
                        floors,
                        status);
    }

    /** Outside the bounds, metrics are not looked at. */
    public boolean withinBounds(int replicas) {
        return replicas >= minReplicas && replicas <= maxReplicas;
    }

    /** Whether it reads the resource metrics API, whose samples are in the view. */
    public boolean readsUsage() {
        return metrics.stream().anyMatch(Metric.OfResource.class::isInstance);
    }

    /** The metrics that an adapter or Prometheus serves. */
    public List<Metric.Fetched> fetched() {
        return metrics.stream()
                .filter(Metric.Fetched.class::isInstance)
                .map(Metric.Fetched.class::cast)
                .distinct()
                .toList();
    }

    /** Empty where the target is known only through its {@code /scale}. */
    public Optional<WorkloadKind> builtInTarget() {
        return WorkloadKind.named(target.kind())
                .filter(WorkloadKind.SCALABLE::contains)
                .filter(kind -> target.group().equals(kind == WorkloadKind.REPLICATION_CONTROLLER ? "" : "apps"));
    }
}
