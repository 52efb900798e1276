package dev.trimtab.scaler.predictive.publishing;

import dev.trimtab.core.decision.Reason;

/** Why the predictive scaler did what it did. Conditions use the same codes. */
public enum PredictiveReason implements Reason {
    /** The forecast needs another number of replicas than before. */
    FORECAST_PUBLISHED,
    FORECAST_STEADY,
    /** The history has not been read yet. */
    TRAINING,
    TRAINED,
    NOT_ENOUGH_HISTORY,
    /** A fitting image has written no forecast that covers the present. */
    AWAITING_FITTING_JOB,
    TRAINING_FAILED,
    /** The provider gives no value. */
    METRIC_UNAVAILABLE,
    /** The target does not exist, or its pods make no request that a Utilization could be a share of. */
    NO_TWIN_TARGET,
    RECONCILED,
    /** An object of a child's name exists, and is somebody else's. */
    NAME_TAKEN,
    WRITE_FAILED,
    /** The namespace is not among {@code --custom-fitting-namespaces}. */
    CUSTOM_FITTING_NOT_ALLOWED,
    SUBMISSION_FAILED,
    /** Forecasts reach HPAs as external metrics. */
    SERVING_EXTERNAL_METRICS,
    /** Forecasts reach HPAs through their {@code minReplicas}. */
    RAISING_MIN_REPLICAS
}
