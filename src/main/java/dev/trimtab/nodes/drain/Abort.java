package dev.trimtab.nodes.drain;

import dev.trimtab.coordination.Brakes;
import java.util.Objects;
import java.util.Optional;

/** Ends a drain, which is then rolled back. The message is a clause that says why. */
final class Abort extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** A drain that was called off starts no cool-down. */
    final boolean failure;

    Abort(String why) {
        this(why, true);
    }

    Abort(String why, boolean failure) {
        super(why, null, false, false);
        this.failure = failure;
    }

    static void ifBraked(Brakes brakes) {
        Optional<Brakes.Brake> brake = brakes.engaged();
        if (brake.isPresent()) {
            throw new Abort(brake.get().message(), false);
        }
    }

    String why() {
        return Objects.toString(getMessage());
    }
}
