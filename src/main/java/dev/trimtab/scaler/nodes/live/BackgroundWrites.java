package dev.trimtab.scaler.nodes.live;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.MoreExecutors;
import dev.trimtab.core.model.Failure;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jboss.logging.Logger;

/** Writes that no pass waits for, one at a time. A later one replaces one of the same name that has not begun. */
public final class BackgroundWrites {
    private static final Logger LOG = Logger.getLogger(BackgroundWrites.class);

    private final Executor executor;
    private final Map<String, Runnable> waiting = new ConcurrentHashMap<>();

    public BackgroundWrites(Executor workers) {
        this.executor = MoreExecutors.newSequentialExecutor(workers);
    }

    public void submit(String name, Runnable chore) {
        if (waiting.put(name, chore) == null) {
            executor.execute(() -> {
                try {
                    requireNonNull(waiting.remove(name)).run();
                } catch (Failure e) {
                    LOG.warnf("%s is left to a later pass: %s", name, e.getMessage());
                }
            });
        }
    }
}
