package dev.trimtab.platform.threads;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;

/** A thread that the process cannot do without. If it is stuck liveness fails, and if it ends unasked so does the process. */
public final class CoreThread {
    /** Runs until it is interrupted. */
    @FunctionalInterface
    public interface Loop {
        void run() throws InterruptedException;
    }

    private final Thread thread;
    private volatile boolean stopping;

    /** The patience is the longest that the loop goes without reporting {@link Pulse#progress}. */
    public CoreThread(String name, Duration patience, Loop loop) {
        thread = Thread.ofPlatform()
                .daemon()
                .name(name)
                .unstarted(() -> Pulse.during("thread " + name, patience, () -> runToItsEnd(loop)));
    }

    public void start() {
        thread.start();
    }

    public void stop() {
        stopping = true;
        thread.interrupt();
    }

    public boolean stopping() {
        return stopping;
    }

    public void awaitEnd(Duration atMost) {
        Uninterruptibles.joinUninterruptibly(thread, atMost);
    }

    private void runToItsEnd(Loop loop) {
        Exception cause = null;
        try {
            loop.run();
        } catch (InterruptedException | RuntimeException e) {
            cause = e;
        }
        if (!stopping) {
            throw new InternalError("thread " + thread.getName() + " has ended", cause);
        }
    }
}
