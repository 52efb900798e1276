package dev.trimtab.platform.pipeline;

import dev.trimtab.platform.threads.Fatal;
import io.smallrye.mutiny.subscription.Cancellable;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The thread on which pipelines wait. A key whose timer fails would never run again, so that ends the process. */
final class TimerThread implements Ticker {
    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1,
            Thread.ofPlatform()
                    .daemon()
                    .name("pipeline-timer")
                    .uncaughtExceptionHandler((_, failure) -> fail(failure))
                    .factory());

    TimerThread() {
        thread.setRemoveOnCancelPolicy(true);
    }

    @Override
    public long nanos() {
        return System.nanoTime();
    }

    @Override
    public Cancellable after(Duration delay, Runnable task) {
        Future<?> timer = thread.schedule(() -> run(task), TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
        return () -> timer.cancel(false);
    }

    private static void run(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | Error e) {
            fail(e);
        }
    }

    private static void fail(Throwable cause) {
        Fatal.ifError(new InternalError("a pipeline's timer has failed", cause));
    }
}
