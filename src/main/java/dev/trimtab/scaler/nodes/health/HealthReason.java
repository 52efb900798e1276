package dev.trimtab.scaler.nodes.health;

import dev.trimtab.core.decision.Reason;

/** What is said about a group, or about the cluster's health. */
public enum HealthReason implements Reason {
    GROUP_STEADY,
    SCALED_UP_GROUP,
    NODE_JOINED,
    MAX_NODES_TOTAL_REACHED,
    SCALE_UP_IN_PROGRESS,
    BACKOFF,
    GROUP_UNHEALTHY,
    GROUP_UNREADABLE,
    FAILED_TO_SCALE_UP_GROUP,
    /** The API server failed, not the provider, so the group does not rest. */
    SCALE_UP_POSTPONED,
    SCALE_UP_FAILED,
    SCALE_UP_TIMED_OUT,
    DELETE_UNREGISTERED,
    DELETE_UNREGISTERED_FAILED,
    PROVIDER_ID_MISMATCH,
    TARGET_LOWERED,
    CLUSTER_HEALTHY,
    CLUSTER_UNHEALTHY,
    NO_READY_NODES
}
