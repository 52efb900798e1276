package dev.trimtab.scaler.nodes.provider;

import dev.trimtab.scaler.nodes.group.ChangeResult;
import java.util.Optional;

/** The last check before a change is sent, whatever the policy has decided. */
public final class Bounds {
    private Bounds() {}

    /** The refusal of a move that crosses a bound, or goes nowhere. A group outside its bounds may move towards them. */
    public static Optional<ChangeResult> check(int from, int to, int min, int max) {
        if (to > from ? to <= max : to < from && to >= min) {
            return Optional.empty();
        }
        return Optional.of(ChangeResult.refused(
                "OutOfBounds", "a size of " + to + " is not a move from " + from + " within " + min + " to " + max));
    }

    /** Refuses the sizes that {@link CloudProvider} says are positive, so that growing can never shrink. */
    public static int positive(int by) {
        if (by <= 0) {
            throw new IllegalArgumentException("a change must be by a positive number, not " + by);
        }
        return by;
    }
}
