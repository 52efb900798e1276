package dev.trimtab.tools.simulation.driver;

import dev.trimtab.core.decision.Decision;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Runs one scaler for one step of the clock. */
@FunctionalInterface
public interface Driver {
    void step(Instant now, Consumer<Decision> journal);

    /** Runs at the first step of each interval. */
    default Driver every(Duration interval) {
        AtomicLong last = new AtomicLong(Long.MIN_VALUE);
        return (now, journal) -> {
            long slot = Math.floorDiv(now.toEpochMilli(), interval.toMillis());
            if (last.getAndSet(slot) != slot) {
                step(now, journal);
            }
        };
    }
}
