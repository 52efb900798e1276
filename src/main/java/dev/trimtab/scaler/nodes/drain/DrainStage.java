package dev.trimtab.scaler.nodes.drain;

import dev.trimtab.scaler.nodes.group.ChangeResult;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Where a drain stands. It is finer than the phase that the Node records, and is lost with the process. */
sealed interface DrainStage {
    record Planned(Removal removal) implements DrainStage {}

    record Tainted(Removal removal, Instant until) implements DrainStage {}

    record Evicting(Removal removal, NodeEvictions evictions) implements DrainStage {}

    record Emptied(Removal removal, Instant since) implements DrainStage {}

    /** The provider is being called, or has just answered. */
    record Called(Removal removal, ChangeResult result) implements DrainStage {}

    /** Marks that were found on the Node, and have not been read afresh yet. */
    record Found() implements DrainStage {}

    /** An earlier leader may have called the provider. */
    record Inherited(Instant since) implements DrainStage {}

    /**
     * A reading after the deadline that still shows the machine running rolls the drain back.
     *
     * @param unconfirmed the cause of a removal that the provider did not answer, and that is yet to be reported
     */
    record Deleting(Instant deadline, Removal.@Nullable Cause unconfirmed) implements DrainStage {
        Deleting(Instant deadline) {
            this(deadline, null);
        }
    }

    /** The cause is null for a drain that an earlier process left. */
    record Undoing(@Nullable Abort cause) implements DrainStage {}

    record Over() implements DrainStage {}

    default boolean reversible() {
        return this instanceof Planned
                || this instanceof Tainted
                || this instanceof Evicting
                || this instanceof Emptied;
    }

    /** Whether the provider may have been asked for the machine. */
    default boolean dying() {
        return this instanceof Called || this instanceof Inherited || this instanceof Deleting;
    }

    /** Whether it counts against {@code --max-scale-down-parallelism}. */
    default boolean active() {
        return !(this instanceof Deleting);
    }

    /** Whether it counts against {@code --max-drain-parallelism}. */
    default boolean movesPods() {
        return switch (this) {
            case Planned(Removal removal) -> !removal.moving().isEmpty();
            case Tainted(Removal removal, Instant _) -> !removal.moving().isEmpty();
            case Evicting(Removal removal, NodeEvictions _) -> !removal.moving().isEmpty();
            default -> false;
        };
    }
}
