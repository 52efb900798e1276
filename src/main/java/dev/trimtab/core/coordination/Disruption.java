package dev.trimtab.core.coordination;

import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.model.Pod;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Taking one pod out of service.
 *
 * @param tolerance the share of its workload's pods that may be out of service at once. One always may
 * @param surge whether its replacement will be Ready before it goes
 */
public record Disruption(Pod pod, Kind kind, double tolerance, boolean surge) {
    public Disruption(Pod pod, Kind kind, double tolerance) {
        this(pod, kind, tolerance, false);
    }

    public enum Kind {
        /** An eviction, because its node is to go. */
        DRAIN,
        /** An eviction, so that it comes back with another size. */
        RECREATE,
        /** A resize in place that restarts a container. The API server asks no budget about it. */
        RESTART
    }

    /**
     * Why it may not happen now.
     *
     * @param why a predicate whose subject is the pod
     * @param until when that ends by itself, if it does
     */
    public record Objection(
            CommonReason reason, String why, @Nullable Instant until) {
        static Optional<Objection> because(CommonReason reason, String why) {
            return Optional.of(new Objection(reason, why, null));
        }
    }

    /** How many of so many pods may be out of service at once. */
    public static int tolerated(int pods, double tolerance) {
        return Math.max(1, (int) (pods * tolerance));
    }
}
