package dev.trimtab.scaler.nodes.drain;

import dev.trimtab.core.coordination.Brakes;
import java.util.Objects;
import java.util.Optional;

/** Ends a drain, which is then rolled back. The message is a clause that says why. */
final class Abort extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** What would make another drain fail in the same way, and so is left alone for a while. */
    enum Blame {
        /** The drain was called off. */
        NOBODY,
        /** A fault that may pass, such as a write that was refused. */
        NODE,
        /** The node's pods, some of which were evicted in vain. */
        PODS,
        /** The provider. */
        GROUP
    }

    final Blame blame;

    Abort(String why) {
        this(why, Blame.NODE);
    }

    Abort(String why, Blame blame) {
        super(why, null, false, false);
        this.blame = blame;
    }

    static void ifBraked(Brakes brakes) {
        Optional<Brakes.Brake> brake = brakes.engaged();
        if (brake.isPresent()) {
            throw new Abort(brake.get().message(), Blame.NOBODY);
        }
    }

    String why() {
        return Objects.toString(getMessage());
    }
}
