package dev.trimtab.nodes.provider.xelon;

import dev.trimtab.model.Node;
import dev.trimtab.nodes.group.ChangeResult;
import dev.trimtab.nodes.group.Instance;
import dev.trimtab.nodes.group.NodeGroup;
import dev.trimtab.nodes.provider.PoolBounds;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** A pool's own thread, which polls it and sends its changes, so that a slow pool delays no other. */
final class PoolWorker implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(PoolWorker.class);

    private final PoolBounds bounds;
    private final PoolKeeper keeper;
    private final XelonTiming timing;
    private final Consumer<String> changed;
    private final ScheduledExecutorService thread;

    private PoolState announced = PoolState.UNREAD;
    private long lastRead;
    private int failures;

    PoolWorker(PoolBounds bounds, PoolKeeper keeper, XelonTiming timing, Consumer<String> changed) {
        this.bounds = bounds;
        this.keeper = keeper;
        this.timing = timing;
        this.changed = changed;
        this.thread = new ScheduledThreadPoolExecutor(
                1, Thread.ofPlatform().daemon().name("xelon-" + bounds.id()).factory());
    }

    void start() {
        long tick = timing.busyPoll().toNanos();
        thread.execute(this::poll);
        var _ = thread.scheduleWithFixedDelay(this::pollIfDue, tick, tick, TimeUnit.NANOSECONDS);
    }

    boolean unread() {
        return keeper.state().equals(PoolState.UNREAD);
    }

    NodeGroup group(List<Node> nodes) {
        return keeper.state().group(bounds, nodes);
    }

    ChangeResult grow(int from, int by) {
        keeper.queue(by);
        return run(() -> keeper.grow(from, by), timing.patience());
    }

    /** Waits for the answer, since a drain must know whether to undo itself. */
    ChangeResult delete(Instance instance) {
        return run(() -> keeper.delete(instance), Duration.ofDays(1));
    }

    ChangeResult giveUp(int from, int additions) {
        return run(() -> keeper.giveUp(from, additions), timing.patience());
    }

    @Override
    public void close() {
        for (Runnable waiting : thread.shutdownNow()) {
            if (waiting instanceof Future<?> future) {
                future.cancel(false);
            }
        }
    }

    private ChangeResult run(Supplier<ChangeResult> change, Duration patience) {
        Future<ChangeResult> result = thread.submit(() -> {
            ChangeResult outcome = change.get();
            if (!(outcome instanceof ChangeResult.Done)) {
                LOG.debugf("A change to Xelon pool %s is not done: %s", bounds.id(), outcome.problem());
            }
            announce();
            return outcome;
        });
        try {
            return result.get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException _) {
            return new ChangeResult.Unknown("Xelon has not answered yet");
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        } catch (CancellationException _) {
            return new ChangeResult.Withheld("the process is stopping");
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return new ChangeResult.Unknown("interrupted while waiting for Xelon");
        }
    }

    private void pollIfDue() {
        if (System.nanoTime() - lastRead
                >= timing.pause(failures, keeper.state().changing()).toNanos()) {
            poll();
        }
    }

    private void poll() {
        try {
            Optional<String> problem = keeper.poll();
            failures = problem.isPresent() ? failures + 1 : 0;
            announce();
        } catch (RuntimeException e) {
            // A periodic task that throws is never run again.
            LOG.errorf(e, "Reading Xelon pool %s failed", bounds.id());
        }
        lastRead = System.nanoTime();
    }

    private void announce() {
        PoolState state = keeper.state();
        if (!state.equals(announced)) {
            announced = state;
            changed.accept("Xelon pool " + bounds.id());
        }
    }
}
