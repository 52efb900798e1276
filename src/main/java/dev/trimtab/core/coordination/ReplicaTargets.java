package dev.trimtab.core.coordination;

import dev.trimtab.core.model.Ref;
import java.util.List;
import java.util.Optional;

/** From HPAs and HorizontalScalers, so that sizing does not work against them. */
@FunctionalInterface
public interface ReplicaTargets {
    /** The annotation on an IHPA's HPA, for those who must not mistake a forecast for what the user asked for. */
    String DECLARED_MIN_REPLICAS = "trimtab.dev/declared-min-replicas";

    Optional<Target> of(Ref.Id workload);

    /**
     * How a workload's replicas are scaled.
     *
     * @param minReplicas as the user declared it, not as a forecast has raised it
     */
    record Target(Ref scaler, int minReplicas, int maxReplicas, List<Utilization> utilizations) {}

    /** A Utilization target in per cent. The container is empty where it is for the whole pod. */
    record Utilization(String resource, String container, int percent) {}
}
