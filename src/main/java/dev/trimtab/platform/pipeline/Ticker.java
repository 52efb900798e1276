package dev.trimtab.platform.pipeline;

import io.smallrye.mutiny.subscription.Cancellable;
import java.time.Duration;

/** Elapsed time, and tasks that run when some of it has passed. */
public interface Ticker {
    /** As {@link System#nanoTime}: only differences have a meaning. */
    long nanos();

    Cancellable after(Duration delay, Runnable task);
}
