package dev.trimtab.lab.sandbox.process;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Failure;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Polls for something that another process brings about. */
public final class Await {
    private static final Duration PAUSE = Duration.ofMillis(150);

    private Await() {}

    /** Throws {@link Failure} past the limit. What the condition throws ends the wait. */
    public static void until(String what, Duration limit, BooleanSupplier condition) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean()) {
            if (Thread.currentThread().isInterrupted()) {
                throw new Failure("interrupted while waiting for " + what);
            }
            if (System.nanoTime() - deadline > 0) {
                throw new Failure("waited " + Durations.format(limit) + " in vain for " + what);
            }
            Uninterruptibles.sleepUninterruptibly(PAUSE);
        }
    }
}
