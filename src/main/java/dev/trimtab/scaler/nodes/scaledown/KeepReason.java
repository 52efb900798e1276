package dev.trimtab.scaler.nodes.scaledown;

import dev.trimtab.core.decision.Reason;

/** Why a node stays. The numbers are Cluster Autoscaler's, for the label of {@code unremovable_nodes_count}. */
public enum KeepReason implements Reason {
    SCALE_DOWN_DISABLED_ANNOTATION(1),
    SCALE_DOWN_UNREADY_DISABLED(2),
    NOT_AUTOSCALED(3),
    NOT_UNNEEDED_LONG_ENOUGH(4),
    NOT_UNREADY_LONG_ENOUGH(5),
    NODE_GROUP_MIN_SIZE_REACHED(6),
    NODE_GROUP_MAX_DELETION_COUNT_REACHED(7),
    ATOMIC_SCALE_DOWN_FAILED(8),
    MINIMAL_RESOURCE_LIMIT_EXCEEDED(9),
    CURRENTLY_BEING_DELETED(10),
    NOT_UNDERUTILIZED(11),
    NO_PLACE_TO_MOVE_PODS(14),
    BLOCKED_BY_POD(15),
    SCALE_DOWN_DISABLED(12),
    SCALE_DOWN_IN_COOLDOWN(12),
    CLUSTER_UNHEALTHY(12),
    NODE_GROUP_UNAVAILABLE(12),
    NODE_NOT_STARTED(12),
    REPLACES_OTHERS(12),
    RUNS_THE_LEADER(15);

    private final int number;

    KeepReason(int number) {
        this.number = number;
    }

    public int number() {
        return number;
    }
}
