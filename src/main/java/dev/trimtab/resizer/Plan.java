package dev.trimtab.resizer;

import dev.trimtab.decision.Action;
import dev.trimtab.decision.Decision;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one check.
 *
 * @param current null where the container was not looked at
 * @param desired what it should have; to be written now only if {@link #resizes}
 */
public record Plan(
        Decision decision, @Nullable Size current, @Nullable Size desired) {
    /** The check could not be made. */
    public static Plan refused(Decision hold) {
        return new Plan(hold.asWarning(), null, null);
    }

    public boolean resizes() {
        return decision.action() == Action.RESIZE;
    }
}
