package dev.trimtab.decision;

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
    /** A custom resource cannot be read. */
    UNREADABLE,
    /** The program that this scaler replaces is live. */
    STANDING_DOWN,
    CRD_INSTALLED,
    CRD_NOT_INSTALLED,
    /** A pass failed unexpectedly and will be retried. */
    PASS_FAILED
}
