package dev.trimtab.scaler.resizer.sizing;

import dev.trimtab.core.decision.Reason;

/** Why a container was or was not resized. */
public enum ResizerReason implements Reason {
    RESIZED,
    WITHIN_RANGE,
    SCALE_UP_DELAYED,
    SCALE_DOWN_DELAYED,
    NO_NODES,
    TARGET_NOT_FOUND,
    CONTAINER_NOT_FOUND,
    /** An older policy sizes the same container. */
    CONFLICTING_POLICY,
    /** The target is Trimtab itself. */
    OWN_DEPLOYMENT,
    FAILED_RESIZE,
    /** The sidecar could not read its target, its configuration or the cluster's size. */
    FAILED_READ
}
