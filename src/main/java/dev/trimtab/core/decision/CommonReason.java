package dev.trimtab.core.decision;

/** The reasons that any scaler can have. */
public enum CommonReason implements Reason {
    /** A cache, CRD or API that the scaler needs is not there yet. */
    WAITING,
    /** What the scaler waited for has come. */
    RUNNING,
    /** The view may be out of date, so nothing shrinks. */
    STALE_VIEW,
    /** An operator has paused everything that shrinks or evicts. */
    PAUSED,
    /** The one disruption budget is spent. */
    DISRUPTION_BUDGET_SPENT,
    /** A pod's annotation asks that it be left running. */
    OPTED_OUT,
    /** A Job would count the loss of this pod as a failure. */
    JOB_RUNNING,
    POD_DISRUPTION_BUDGET,
    /** The workload has no Ready pod to spare. */
    TOO_FEW_READY,
    /** A pod goes on serving until its replacement does. */
    SURGE_STARTED,
    SURGE_FINISHED,
    SURGE_UNDONE,
    /** An action did not lead to what it was taken for. */
    EXPECTATION_FAILED,
    /** The action is not repeated yet, because its expectation failed. */
    FAILED_BEFORE,
    /** A custom resource cannot be read. */
    UNREADABLE,
    /** The program that this scaler replaces is live. */
    STANDING_DOWN,
    /** The CA in Trimtab's Secret was damaged. */
    CA_REPLACED,
    /** Under {@code --observe}: the program that acts has come to another answer than we do. */
    DISAGREES,
    CRD_INSTALLED,
    CRD_NOT_INSTALLED,
    /** A pass failed unexpectedly and will be retried. */
    PASS_FAILED
}
