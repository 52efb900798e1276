package dev.trimtab.predictive.live.children;

import dev.trimtab.model.Key;
import dev.trimtab.model.Quantity;
import dev.trimtab.predictive.Plan;
import dev.trimtab.predictive.TargetPods;
import dev.trimtab.predictive.Verdict;
import dev.trimtab.predictive.live.objects.Ihpa;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * How forecasts reach one HPA at present.
 *
 * @param twinTargets by Estimator; empty where the HPA gets no twins
 * @param minReplicas the declared minimum, or more where it carries the forecast
 */
public record Steering(Map<Key, Quantity> twinTargets, int minReplicas) {
    /** Through {@code minReplicas}, or else through twins whose targets follow the pods' requests. */
    public static Steering of(Ihpa ihpa, boolean byMinReplicas, Verdict verdict, Supplier<TargetPods> target) {
        Plan.Scaling scaling = ihpa.scaling();
        if (byMinReplicas) {
            return new Steering(
                    Map.of(), Math.clamp(verdict.minReplicas(), scaling.minReplicas(), scaling.maxReplicas()));
        }
        TargetPods pods = target.get();
        Map<Key, Quantity> targets = new HashMap<>();
        ihpa.order()
                .twins()
                .forEach(twin -> pods.twinTarget(twin.metric()).ifPresent(amount -> targets.put(twin.key(), amount)));
        return new Steering(targets, scaling.minReplicas());
    }
}
