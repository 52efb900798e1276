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
 * @param minReplicas the declared minimum, or more where it carries the forecast or a pause
 * @param maxReplicas the declared maximum, or the count of a pause
 */
public record Steering(Map<Key, Quantity> twinTargets, int minReplicas, int maxReplicas) {
    /** The HPA as its IHPA declares it. */
    public static Steering none(Ihpa ihpa) {
        return new Steering(
                Map.of(), ihpa.scaling().minReplicas(), ihpa.scaling().maxReplicas());
    }

    /** Kubernetes' own controller knows no pause, so the bounds hold the target where it is, within the declared ones. */
    public Steering holding(int replicas) {
        return new Steering(twinTargets, Math.clamp(replicas, minReplicas, maxReplicas), maxReplicas);
    }

    public Steering fixedAt(int replicas, Ihpa ihpa) {
        int count = Math.clamp(replicas, Math.max(1, ihpa.scaling().minReplicas()), maxReplicas);
        return new Steering(twinTargets, count, count);
    }

    /** Through {@code minReplicas}, or else through twins whose targets follow the pods' requests. */
    public static Steering of(Ihpa ihpa, boolean byMinReplicas, Verdict verdict, Supplier<TargetPods> target) {
        Plan.Scaling scaling = ihpa.scaling();
        if (byMinReplicas) {
            return new Steering(
                    Map.of(),
                    Math.clamp(verdict.minReplicas(), scaling.minReplicas(), scaling.maxReplicas()),
                    scaling.maxReplicas());
        }
        TargetPods pods = target.get();
        Map<Key, Quantity> targets = new HashMap<>();
        ihpa.order()
                .twins()
                .forEach(twin -> pods.twinTarget(twin.metric()).ifPresent(amount -> targets.put(twin.key(), amount)));
        return new Steering(targets, scaling.minReplicas(), scaling.maxReplicas());
    }
}
