package dev.trimtab.runtime;

import dev.trimtab.platform.pipeline.Timers;
import io.quarkus.runtime.ImageMode;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.LongSupplier;

/**
 * Keeps the heap near what is in use. A JVM's serial collector leaves the old generation alone for as long as that can
 * grow, and the native executable's goes by the time that it has spent, and not by the garbage that there is.
 */
final class HeapTrim implements Runnable {
    /** A collection stops every scaler, and a tenant that makes much garbage must not cause one after another. */
    private static final int REST_FOR_EACH_PAUSE = 20;

    private final LongSupplier heapBytes;
    private final long youngBytes;
    private final Runnable collect;
    private final InstantSource clock;
    private long trimmed;
    private Instant restsUntil = Instant.MIN;

    HeapTrim(LongSupplier heapBytes, long youngBytes, Runnable collect, InstantSource clock) {
        this.clock = clock;
        this.youngBytes = youngBytes;
        this.heapBytes = heapBytes;
        this.collect = collect;
        this.trimmed = heapBytes.getAsLong();
    }

    static void start(Timers timers) {
        // As jvm.options and application.properties set it.
        long youngBytes = (ImageMode.current() == ImageMode.JVM ? 16L : 12L) << 20;
        Runtime runtime = Runtime.getRuntime();
        timers.every(
                "heap trim",
                Duration.ofSeconds(1),
                new HeapTrim(
                        () -> runtime.totalMemory() - runtime.freeMemory(),
                        youngBytes,
                        System::gc,
                        InstantSource.system()));
    }

    /** Collects once the old generation has grown by an eighth. */
    @Override
    public synchronized void run() {
        Instant began = clock.instant();
        if (!began.isBefore(restsUntil) && heapBytes.getAsLong() > trimmed + trimmed / 8 + youngBytes) {
            collect.run();
            Instant ended = clock.instant();
            restsUntil = ended.plus(Duration.between(began, ended).multipliedBy(REST_FOR_EACH_PAUSE));
            trimmed = heapBytes.getAsLong();
        }
    }
}
