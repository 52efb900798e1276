package dev.trimtab.pipeline;

import dev.trimtab.threads.Fatal;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** The thread on which pipelines wait. A key whose timer fails would never run again, so that ends the process. */
final class TimerThread extends ScheduledThreadPoolExecutor {
    TimerThread() {
        super(1, Thread.ofPlatform().daemon().name("pipeline-timer").factory());
        setRemoveOnCancelPolicy(true);
    }

    @Override
    protected void afterExecute(Runnable task, @Nullable Throwable thrown) {
        if (task instanceof Future<?> timer && timer.state() == Future.State.FAILED) {
            Fatal.ifError(new InternalError("a pipeline's timer has failed", timer.exceptionNow()));
        }
    }
}
