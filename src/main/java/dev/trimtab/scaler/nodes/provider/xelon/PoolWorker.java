package dev.trimtab.scaler.nodes.provider.xelon;

import dev.trimtab.core.model.Node;
import dev.trimtab.platform.threads.CoreThread;
import dev.trimtab.platform.threads.Pulse;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.provider.PoolBounds;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** Polls one pool on a thread of its own, and lets changes in between reads. So a slow pool delays no other. */
final class PoolWorker implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(PoolWorker.class);

    private final PoolBounds bounds;
    private final PoolKeeper keeper;
    private final XelonTiming timing;
    private final Consumer<String> changed;
    private final Lock turn = new ReentrantLock(true);
    private final CoreThread poller;

    PoolWorker(PoolBounds bounds, PoolKeeper keeper, XelonTiming timing, Consumer<String> changed) {
        this.bounds = bounds;
        this.keeper = keeper;
        this.timing = timing;
        this.changed = changed;
        this.poller = new CoreThread("xelon-" + bounds.id(), Pulse.LONG, this::keepPolling);
    }

    void start() {
        poller.start();
    }

    boolean unread() {
        return keeper.state().equals(PoolState.UNREAD);
    }

    NodeGroup group(List<Node> nodes) {
        return keeper.state().group(bounds, nodes);
    }

    <T> T inTurn(Function<PoolKeeper, T> step) {
        turn.lock();
        try {
            PoolState before = keeper.state();
            T result = step.apply(keeper);
            if (!keeper.state().equals(before)) {
                changed.accept("Xelon pool " + bounds.id());
            }
            return result;
        } finally {
            turn.unlock();
        }
    }

    @Override
    public void close() {
        poller.stop();
    }

    private void keepPolling() throws InterruptedException {
        for (int failures = 0; !poller.stopping(); ) {
            failures = poll() ? 0 : failures + 1;
            // In short steps, since a change may begin meanwhile, and shortens the pause.
            Duration slept = Duration.ZERO;
            while (slept.compareTo(timing.pause(failures, keeper.state().changing())) < 0) {
                Pulse.sleep(timing.busyPoll());
                slept = slept.plus(timing.busyPoll());
            }
        }
    }

    private boolean poll() {
        try {
            return inTurn(PoolKeeper::poll).isEmpty();
        } catch (RuntimeException e) {
            LOG.errorf(e, "Reading Xelon pool %s failed", bounds.id());
            return false;
        }
    }
}
