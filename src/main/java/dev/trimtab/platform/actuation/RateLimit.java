package dev.trimtab.platform.actuation;

import dev.trimtab.platform.threads.Pulse;
import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * A token bucket with two lanes. Scaling may borrow against the future. Status, Events and checkpoints take only
 * tokens that are there, and leave half of the burst, so they never make scaling wait.
 */
public final class RateLimit {
    private final double perSecond;
    private final double burst;
    private final LongSupplier nanos;
    private double tokens;
    private long refilled;

    public RateLimit(double perSecond, int burst) {
        this(perSecond, burst, System::nanoTime);
    }

    RateLimit(double perSecond, int burst, LongSupplier nanos) {
        this.perSecond = perSecond;
        this.burst = burst;
        this.nanos = nanos;
        this.tokens = burst;
        this.refilled = nanos.getAsLong();
    }

    void acquire(boolean background) throws InterruptedException {
        if (!background) {
            Pulse.sleep(borrow());
            return;
        }
        for (Duration wait = trySpare(); wait.isPositive(); wait = trySpare()) {
            Pulse.sleep(wait);
        }
    }

    /** Takes a token, and says how long to wait before using it. */
    synchronized Duration borrow() {
        refill();
        tokens -= 1;
        return timeToEarn(-tokens);
    }

    /** Takes a token and returns zero, or takes none and says when to ask again. */
    synchronized Duration trySpare() {
        refill();
        double missing = Math.floor(burst / 2) + 1 - tokens;
        if (missing <= 0) {
            tokens -= 1;
        }
        return timeToEarn(missing);
    }

    private Duration timeToEarn(double missing) {
        return Duration.ofNanos((long) Math.ceil(Math.max(0, missing) / perSecond * 1e9));
    }

    private void refill() {
        long now = nanos.getAsLong();
        tokens = Math.min(burst, tokens + (now - refilled) / 1e9 * perSecond);
        refilled = now;
    }
}
