package dev.trimtab.scaler.vertical.live;

import com.google.common.hash.Hashing;
import dev.trimtab.core.model.Key;
import java.time.Duration;
import java.time.Instant;

/**
 * When a VPA's checkpoint and its drifting bounds are written. The more VPAs there are the rarer that is, and each has
 * a moment of its own, so the API server sees an even trickle.
 */
public record WriteSchedule(Duration interval, int vpas) {
    private static final int WRITES_IN_AN_INTERVAL = 100;
    private static final int MOST_INTERVALS_BETWEEN_WRITES = 10;

    /** Whether there are so few that each may write in every interval. */
    public boolean few() {
        return vpas <= WRITES_IN_AN_INTERVAL;
    }

    /** The VPA's first turn after this time. */
    Instant next(Key vpa, Instant now) {
        long period = interval.toMillis()
                * Math.clamp(Math.ceilDiv(vpas, WRITES_IN_AN_INTERVAL), 1, MOST_INTERVALS_BETWEEN_WRITES);
        long own = Hashing.murmur3_32_fixed().hashUnencodedChars(vpa.toString()).padToLong();
        return Instant.ofEpochMilli(now.toEpochMilli() + period - Math.floorMod(now.toEpochMilli() - own, period));
    }
}
