package dev.trimtab.scaler.vertical.spec;

import dev.trimtab.core.decision.Reason;

/** Why the vertical scaler acted or held. */
public enum VerticalReason implements Reason {
    RECOMMENDATION_PROVIDED,
    NO_RECOMMENDATION,
    NO_PODS_MATCHED,
    NO_METRICS,
    CONFIG_UNSUPPORTED,
    OTHER_RECOMMENDER,
    OUT_OF_MEMORY,
    /** A replica scaler has a Utilization target, so the size comes from total demand. */
    SIZED_FROM_DEMAND,
    CHECKPOINT_NOT_SAVED,
    CHECKPOINT_SWEPT,
    HISTORY_INCOMPLETE,
    STATUS_NOT_WRITTEN,

    WEBHOOK_REGISTERED,
    WEBHOOK_NOT_REGISTERED,
    POD_SIZED,
    CAPPED_BY_NODE_SIZE,
    CAPPED_BY_QUOTA,
    CAPPED_BY_POD_RULES,

    UPDATES_OFF,
    FEATURE_DISABLED,
    /** Another VPA has the same target, and wins. */
    SUPERSEDED,
    VPA_CREATED,
    VPA_UPDATED,
    VPA_REMOVED,
    /** The label {@code trimtab.dev/vertical} cannot be followed. */
    LABEL_NOT_FOLLOWED,
    WITHIN_BOUNDS,
    EVICTION_REQUIREMENTS_NOT_MET,
    TOO_FEW_REPLICAS,
    EVICTION_TOLERANCE_SPENT,
    RATE_LIMITED,
    /** Sizes are only raised until there is enough history. */
    NOT_ENOUGH_HISTORY,
    AWAITING_REPLACEMENT,
    REPLACEMENT_IDENTICAL,
    /** An evicted pod came back without the size that the webhook should have given it. */
    REPLACEMENT_UNCHANGED,
    REPLACEMENT_REFUSED,
    QUOTA_EXCEEDED,
    NO_ROOM,
    WRITE_REFUSED,
    STARTUP_BOOST,
    RESIZE_UNDER_WAY,
    IN_PLACE_RESIZE_SKIPPED,
    EVICTED_POD,
    RESIZED_POD,
    EVICTED_BY_VPA,
    IN_PLACE_RESIZED_BY_VPA;

    @Override
    public String code() {
        return Reason.super.code().replace("Vpa", "VPA");
    }
}
