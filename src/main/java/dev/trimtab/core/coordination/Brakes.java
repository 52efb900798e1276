package dev.trimtab.core.coordination;

import dev.trimtab.core.decision.CommonReason;
import java.util.Optional;

/** What stops everything that shrinks or evicts, while growth goes on: a pause, or a view that may be out of date. */
@FunctionalInterface
public interface Brakes {
    Brakes RELEASED = Optional::empty;

    /** Ask when deciding, and again just before a write that shrinks or evicts. */
    Optional<Brake> engaged();

    /** The same for one workload, which may also have a pause of its own. */
    default Optional<Brake> engagedFor(Optional<WorkloadPause> own) {
        return engaged().or(() -> own.map(pause -> new Brake(CommonReason.PAUSED, pause.describe())));
    }

    /** The reason and sentence of the hold that a scaler reports instead. */
    record Brake(CommonReason reason, String message) {}
}
