package dev.trimtab.core.coordination;

import com.google.common.hash.Hashing;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Ref;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What makes two actions the same action, so that the second can learn from the first.
 *
 * @param detail tells apart several attempts of one kind on one subject
 */
public record Attempt(Kind kind, Ref.Id subject, String detail) {
    /** Each kind has the pause after its first failure, and the longest. */
    public enum Kind {
        /** Nodes of one group, for one kind of pod. */
        ORDER(Scaler.NODES, Duration.ofMinutes(15), Duration.ofDays(1)),
        /** The removal of a node. */
        DRAIN(Scaler.NODES, Duration.ofMinutes(15), Duration.ofDays(1)),
        /** Replacing nodes by cheaper ones.  */
        CONSOLIDATION(Scaler.NODES, Duration.ofMinutes(15), Duration.ofDays(1)),
        /** Evicting a workload's pods so that they run on another node. */
        MOVE(Scaler.NODES, Duration.ofMinutes(15), Duration.ofDays(1)),
        /** Evicting a pod so that the webhook sizes the next. */
        RECREATE(Scaler.VERTICAL, Duration.ofMinutes(15), Duration.ofDays(1)),
        /** Taking a Ready pod out of service for its size. */
        RESTART(Scaler.VERTICAL, Duration.ofMinutes(15), Duration.ofDays(1)),
        /** A new replica count. Load does not wait, so neither does this for long. */
        RESCALE(Scaler.HORIZONTAL, Duration.ofSeconds(5), Duration.ofMinutes(5)),
        /** A new size in an add-on's template. */
        RESIZE(Scaler.RESIZER, Duration.ofSeconds(5), Duration.ofDays(1));

        final Scaler scaler;
        final Duration firstPause;
        final Duration longestPause;

        Kind(Scaler scaler, Duration firstPause, Duration longestPause) {
            this.scaler = scaler;
            this.firstPause = firstPause;
            this.longestPause = longestPause;
        }
    }

    public Attempt(Kind kind, Ref.Id subject) {
        this(kind, subject, "");
    }

    /** A short text that changes when one of the parts does. Their own texts must be the same in every process. */
    public static String fingerprint(@Nullable Object... parts) {
        return Hashing.murmur3_32_fixed()
                .hashUnencodedChars(Arrays.toString(parts))
                .toString();
    }
}
