package dev.trimtab.runtime;

import dev.trimtab.platform.pipeline.Timers;
import io.quarkus.runtime.ImageMode;
import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Keeps a JVM's heap near what is in use. Its serial collector leaves the old generation alone for as long as that can
 * grow, and so would fill the container's limit, or the node, with garbage.
 */
final class HeapTrim implements Runnable {
    private final LongSupplier heapBytes;
    private final Runnable collect;
    private long trimmed;

    HeapTrim(LongSupplier heapBytes, Runnable collect) {
        this.heapBytes = heapBytes;
        this.collect = collect;
        this.trimmed = heapBytes.getAsLong();
    }

    static void start(Timers timers) {
        if (ImageMode.current() == ImageMode.JVM) {
            timers.every(
                    "heap trim", Duration.ofSeconds(1), new HeapTrim(Runtime.getRuntime()::totalMemory, System::gc));
        }
    }

    /** Collects once the heap has grown by a quarter. */
    @Override
    public synchronized void run() {
        if (heapBytes.getAsLong() > trimmed + trimmed / 4) {
            collect.run();
            trimmed = heapBytes.getAsLong();
        }
    }
}
