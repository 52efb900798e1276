package dev.trimtab.nodes.drain;

import dev.trimtab.nodes.group.ChangeResult;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Where a drain stands. It is finer than the phase that the Node records, and is lost with the process. */
sealed interface Stage {
    record Planned(Removal removal) implements Stage {}

    record Tainted(Removal removal, Instant until) implements Stage {}

    record Evicting(Removal removal, Evictions evictions) implements Stage {}

    record Emptied(Removal removal, Instant since) implements Stage {}

    /** The provider is being called, or has just answered. */
    record Called(Removal removal, ChangeResult result) implements Stage {}

    /** Marks that were found on the Node, and have not been read afresh yet. */
    record Found() implements Stage {}

    /** An earlier leader may have called the provider. */
    record Inherited(Instant since) implements Stage {}

    /**
     * A reading after the deadline that still shows the machine running rolls the drain back.
     *
     * @param unconfirmed the cause of a removal that the provider did not answer, and that is yet to be reported
     */
    record Deleting(Instant deadline, Removal.@Nullable Cause unconfirmed) implements Stage {
        Deleting(Instant deadline) {
            this(deadline, null);
        }
    }

    /** The cause is null for a drain that an earlier process left. */
    record Undoing(@Nullable Abort cause) implements Stage {}

    record Over() implements Stage {}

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
            case Evicting(Removal removal, Evictions _) -> !removal.moving().isEmpty();
            default -> false;
        };
    }
}
