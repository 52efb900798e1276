package dev.trimtab.core.decision;

import java.util.Locale;

/** What was decided. */
public enum Action {
    /** Nothing changes, and the reason says why. */
    HOLD,
    SCALE_UP,
    SCALE_DOWN,
    RECOMMEND,
    /** A new pod was given its size. */
    ADMIT,
    EVICT,
    RESIZE,
    DRAIN,
    /** Nodes give way to cheaper ones, or to none. */
    CONSOLIDATE,
    ROLL_BACK,
    /** The outcome of an earlier action was judged. */
    CHECK,
    FORECAST,
    /** An object that a scaler owns was created, changed or removed. */
    RECONCILE;

    /** The name in metrics and JSON, such as {@code scale-up}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
