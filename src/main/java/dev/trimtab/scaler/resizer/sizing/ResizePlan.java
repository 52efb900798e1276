package dev.trimtab.scaler.resizer.sizing;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one check.
 *
 * @param current null where the container was not looked at
 * @param desired what it should have; to be written now only if {@link #resizes}
 */
public record ResizePlan(
        Decision decision, @Nullable Size current, @Nullable Size desired) {
    /** The check could not be made. */
    public static ResizePlan refused(Decision hold) {
        return new ResizePlan(hold.asWarning(), null, null);
    }

    public boolean resizes() {
        return decision.action() == Action.RESIZE;
    }
}
