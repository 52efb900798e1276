package dev.trimtab.scaler.predictive.live.external;

import com.google.common.collect.Comparators;
import dev.trimtab.core.model.Condition;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides when to give up an APIService that the API server cannot reach, as behind a private cluster's firewall, and
 * when to try again. While it is registered and unreachable, no namespace can be deleted.
 */
final class Reachability {
    /** Long enough for a pod to restart. */
    private static final Duration GRACE = Duration.ofSeconds(45);

    private static final Duration FIRST_PAUSE = Duration.ofMinutes(10);
    private static final Duration LONGEST_PAUSE = Duration.ofHours(6);

    record Withdrawn(String cause, Instant until) {}

    private @Nullable Instant failingSince;
    private @Nullable Withdrawn withdrawn;
    private Duration pause = FIRST_PAUSE;

    /**
     * Empty while the APIService should be registered.
     *
     * @param available the aggregator's verdict; null if there is none, or no APIService
     */
    Optional<Withdrawn> judge(@Nullable Condition available, Instant now) {
        if (withdrawn != null && withdrawn.until().isAfter(now)) {
            return Optional.of(withdrawn);
        }
        withdrawn = null;
        if (available == null || available.isTrue()) {
            failingSince = null;
            pause = available == null ? pause : FIRST_PAUSE;
            return Optional.empty();
        }
        Instant since = Objects.requireNonNullElse(failingSince, now);
        failingSince = since;
        if (!since.plus(GRACE).isAfter(now)) {
            failingSince = null;
            withdrawn = new Withdrawn(available.message(), now.plus(pause));
            pause = Comparators.min(pause.multipliedBy(2), LONGEST_PAUSE);
        }
        return Optional.ofNullable(withdrawn);
    }

    /** When the verdict may change without an event. */
    Optional<Instant> nextChange() {
        return Optional.ofNullable(withdrawn)
                .map(Withdrawn::until)
                .or(() -> Optional.ofNullable(failingSince).map(since -> since.plus(GRACE)));
    }
}
