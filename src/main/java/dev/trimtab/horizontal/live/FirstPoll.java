package dev.trimtab.horizontal.live;

import dev.trimtab.cluster.UsagePoller;
import dev.trimtab.model.ClusterView;
import dev.trimtab.model.Usage;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/** Usage is not polled while nobody needs it, so the first autoscaler that does asks for a poll and need not wait for the timer. */
final class FirstPoll {
    private final ClusterView view;
    private final UsagePoller poller;
    private final Executor workers;
    private final AtomicBoolean underWay = new AtomicBoolean();

    FirstPoll(ClusterView view, UsagePoller poller, Executor workers) {
        this.view = view;
        this.poller = poller;
        this.workers = workers;
    }

    /** Whether the view has a poll's result. If not, one is on its way. */
    boolean done() {
        if (!view.usage().polled().equals(Usage.NOT_YET.polled())) {
            return true;
        }
        if (underWay.compareAndSet(false, true)) {
            workers.execute(() -> {
                try {
                    poller.poll();
                } finally {
                    underWay.set(false);
                }
            });
        }
        return false;
    }
}
