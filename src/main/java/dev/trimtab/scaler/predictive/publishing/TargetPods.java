package dev.trimtab.scaler.predictive.publishing;

import dev.trimtab.core.coordination.NextPod;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Workload;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A target's pods as forecasts need them.
 *
 * @param next the pod that would be added, with the requests that admission last gave; null if nothing shows it
 * @param existing those that are not on their way out
 * @param stopped whether the target was scaled to zero, which turns its HPA off
 */
public record TargetPods(@Nullable Pod next, int existing, boolean stopped) {
    public static final TargetPods NONE = new TargetPods(null, 0, true);

    public static TargetPods of(ClusterView view, Ref target, Instant now) {
        NextPod next = NextPod.of(view, target.id(), now);
        return new TargetPods(
                next.shape(),
                next.existing(),
                view.workload(target.id()).map(Workload::replicas).orElse(next.existing()) == 0);
    }

    public Optional<Quantity> twinTarget(ForecastMetric metric) {
        return metric.twinTarget(next == null ? null : next.spec());
    }
}
