package dev.trimtab.scaler.nodes.drain;

import dev.trimtab.core.decision.Reason;

/** What is said about a node between its taint and its end. */
public enum DrainReason implements Reason {
    SCALE_DOWN,
    SCALE_DOWN_EMPTY,
    SCALE_DOWN_FAILED,
    CLUSTER_AUTOSCALER_CLEANUP,
    CURRENTLY_BEING_DELETED
}
