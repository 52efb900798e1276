package dev.trimtab.scaler.predictive.live.children;

import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.scaler.predictive.publishing.ForecastPlan;
import dev.trimtab.scaler.predictive.publishing.ForecastResult;
import dev.trimtab.scaler.predictive.publishing.TargetPods;
import dev.trimtab.scaler.predictive.spec.Ihpa;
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
public record HpaSettings(Map<Key, Quantity> twinTargets, int minReplicas, int maxReplicas) {
    /** The HPA as its IHPA declares it. */
    public static HpaSettings none(Ihpa ihpa) {
        return new HpaSettings(
                Map.of(), ihpa.scaling().minReplicas(), ihpa.scaling().maxReplicas());
    }

    /** Kubernetes' own controller knows no pause, so the bounds hold the target where it is, within the declared ones. */
    public HpaSettings holding(int replicas) {
        return new HpaSettings(twinTargets, Math.clamp(replicas, minReplicas, maxReplicas), maxReplicas);
    }

    public HpaSettings fixedAt(int replicas, Ihpa ihpa) {
        int count = Math.clamp(replicas, Math.max(1, ihpa.scaling().minReplicas()), maxReplicas);
        return new HpaSettings(twinTargets, count, count);
    }

    /** Through {@code minReplicas}, or else through twins whose targets follow the pods' requests. */
    public static HpaSettings of(
            Ihpa ihpa, boolean byMinReplicas, ForecastResult verdict, Supplier<TargetPods> target) {
        ForecastPlan.Scaling scaling = ihpa.scaling();
        if (byMinReplicas) {
            return new HpaSettings(
                    Map.of(),
                    Math.clamp(verdict.minReplicas(), scaling.minReplicas(), scaling.maxReplicas()),
                    scaling.maxReplicas());
        }
        TargetPods pods = target.get();
        Map<Key, Quantity> targets = new HashMap<>();
        ihpa.request()
                .twins()
                .forEach(twin -> pods.twinTarget(twin.metric()).ifPresent(amount -> targets.put(twin.key(), amount)));
        return new HpaSettings(targets, scaling.minReplicas(), scaling.maxReplicas());
    }
}
