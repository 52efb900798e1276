package dev.trimtab.platform.threads;

import io.smallrye.mutiny.infrastructure.Infrastructure;
import org.jboss.logging.Logger;

/** An {@link Error} may have left anything half done, so it ends the process, and another replica takes over. */
public final class Fatal {
    private static final Logger LOG = Logger.getLogger(Fatal.class);

    private Fatal() {}

    /** From now on, an Error ends the process. Call it after Quarkus has started, which sets a handler of its own. */
    public static void install() {
        Thread.setDefaultUncaughtExceptionHandler(Fatal::uncaught);
        Infrastructure.setDroppedExceptionHandler(failure -> uncaught(Thread.currentThread(), failure));
    }

    /** For the places in which a library would swallow it. */
    public static void ifError(Throwable failure) {
        Thread.UncaughtExceptionHandler handler = Thread.getDefaultUncaughtExceptionHandler();
        if (failure instanceof Error && handler != null) {
            handler.uncaughtException(Thread.currentThread(), failure);
        }
    }

    private static void uncaught(Thread thread, Throwable failure) {
        if (!(failure instanceof Error)) {
            LOG.errorf(failure, "A task on thread %s failed", thread.getName());
            return;
        }
        try {
            LOG.fatalf(failure, "Exiting after an error on thread %s", thread.getName());
        } finally {
            // The usual shutdown would write checkpoints from state that nobody can vouch for.
            Runtime.getRuntime().halt(1);
        }
    }
}
