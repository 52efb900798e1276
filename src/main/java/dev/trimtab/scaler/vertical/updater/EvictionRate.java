package dev.trimtab.scaler.vertical.updater;

import dev.trimtab.scaler.vertical.spec.VerticalReason;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** {@code --eviction-rate-limit}, for all VPAs together: a token bucket on the caller's clock. */
final class EvictionRate {
    private final Duration spacing;
    private final Duration burst;
    /** When the bucket will be full again. */
    private Instant full = Instant.EPOCH;

    EvictionRate(double perSecond, int burst) {
        this.spacing = perSecond > 0 ? Duration.ofNanos((long) (1e9 / perSecond)) : Duration.ZERO;
        this.burst = spacing.multipliedBy(burst - 1L);
    }

    synchronized Optional<PodStep.Wait> tryTake(Instant now) {
        Instant next = full.minus(burst);
        if (spacing.isPositive() && next.isAfter(now)) {
            return PodStep.Wait.until(
                    next, VerticalReason.RATE_LIMITED, "--eviction-rate-limit allows no more for now");
        }
        full = (full.isAfter(now) ? full : now).plus(spacing);
        return Optional.empty();
    }

    synchronized void giveBack() {
        full = full.minus(spacing);
    }
}
