package dev.trimtab.scaler.horizontal.spec;

import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.model.metric.Metric;

/** The reasons of Decisions, Events and conditions. Those up to {@link #NOT_SCALED_TO_ZERO} are upstream's. */
public enum HorizontalReason implements Reason {
    SUCCESSFUL_RESCALE,
    FAILED_RESCALE,
    SUCCEEDED_GET_SCALE,
    SUCCEEDED_RESCALE,
    READY_FOR_NEW_SCALE,
    SCALE_UP_STABILIZED,
    SCALE_DOWN_STABILIZED,
    FAILED_GET_SCALE,
    FAILED_UPDATE_SCALE,
    FAILED_UPDATE_STATUS,
    VALID_METRIC_FOUND,
    SCALING_DISABLED,
    SELECTOR_REQUIRED,
    INVALID_SELECTOR,
    AMBIGUOUS_SELECTOR,
    INVALID_METRIC_SOURCE_TYPE,
    FAILED_GET_RESOURCE_METRIC,
    FAILED_GET_CONTAINER_RESOURCE_METRIC,
    FAILED_GET_PODS_METRIC,
    FAILED_GET_OBJECT_METRIC,
    FAILED_GET_EXTERNAL_METRIC,
    FAILED_COMPUTE_METRICS_REPLICAS,
    SCALE_UP_LIMIT,
    SCALE_DOWN_LIMIT,
    TOO_MANY_REPLICAS,
    TOO_FEW_REPLICAS,
    DESIRED_WITHIN_RANGE,
    SCALED_TO_ZERO,
    NOT_SCALED_TO_ZERO,
    /** A HorizontalScaler gives way to an HPA on the same target. */
    TARGET_HAS_HPA,
    /** The target's selector also matches pods that the target does not own. */
    SELECTOR_OVERLAP,
    /** The last rescale is less than a sync period old, or no usage has been polled since. */
    RESCALED_RECENTLY,
    FAILED_GET_PROMETHEUS_METRIC,
    /** The scaler has schedules, and no metric. */
    SCHEDULES_ONLY,
    WINDOW_OPEN,
    WINDOW_CLOSED;

    public static HorizontalReason ofFailed(Metric metric) {
        return switch (metric.source()) {
            case RESOURCE -> FAILED_GET_RESOURCE_METRIC;
            case CONTAINER_RESOURCE -> FAILED_GET_CONTAINER_RESOURCE_METRIC;
            case PODS -> FAILED_GET_PODS_METRIC;
            case OBJECT -> FAILED_GET_OBJECT_METRIC;
            case EXTERNAL -> FAILED_GET_EXTERNAL_METRIC;
            case PROMETHEUS -> FAILED_GET_PROMETHEUS_METRIC;
            case UNKNOWN -> INVALID_METRIC_SOURCE_TYPE;
        };
    }
}
