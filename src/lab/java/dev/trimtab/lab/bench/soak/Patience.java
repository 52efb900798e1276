package dev.trimtab.lab.bench.soak;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.core.model.Failure;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** For the soak's own calls, which meet the same outages of the API server as the controller's. */
final class Patience {
    static final Duration LIMIT = Duration.ofMinutes(4);
    private static final Duration PAUSE = Duration.ofMillis(500);

    private Patience() {}

    /** Repeats a step for as long as it throws {@link Failure}, up to the limit. */
    static void insist(Runnable step) {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (true) {
            try {
                step.run();
                return;
            } catch (Failure e) {
                if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                Uninterruptibles.sleepUninterruptibly(PAUSE);
            }
        }
    }

    /** Returns whether the condition came to hold within the limit. */
    static boolean within(Duration limit, BooleanSupplier condition) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            Uninterruptibles.sleepUninterruptibly(PAUSE);
        }
        return true;
    }
}
