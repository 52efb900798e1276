package dev.trimtab.platform.pipeline;

import dev.trimtab.platform.cluster.Broadcast;
import dev.trimtab.platform.threads.FairQueue;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;

/**
 * The operator that runs the pass of each key that is due. Namespaces take turns for the threads. While the passes'
 * sources are not ready, keys are parked.
 */
final class FairFanOut<K> {
    private static final Duration CHECK_WHILE_WAITING = Duration.ofMillis(250);
    private static final Duration CHECK_WHILE_RUNNING = Duration.ofSeconds(2);

    private final PassRunner<K> passes;
    private final FairQueue<Due<K>> waiting;
    private final Function<K, String> namespaceOf;
    private final Ticker ticker;
    private final Broadcast<Due<K>> started = new Broadcast<>();
    private final List<Due<K>> parked = new ArrayList<>();
    private volatile boolean cancelled;

    FairFanOut(PassRunner<K> passes, FairQueue<Due<K>> waiting, Function<K, String> namespaceOf, Ticker ticker) {
        this.passes = passes;
        this.waiting = waiting;
        this.namespaceOf = namespaceOf;
        this.ticker = ticker;
    }

    /** Emits each key once it has left its thread. */
    Multi<K> apply(Multi<Due<K>> due, Executor workers) {
        return Broadcast.merged(List.of(
                        started.stream(),
                        due.map(this::enqueue).filter(Optional::isPresent).map(Optional::get)))
                .onOverflow()
                .bufferUnconditionally()
                .onItem()
                .transformToUni(next -> Uni.createFrom().item(() -> run(next)).runSubscriptionOn(workers))
                .merge(waiting.inAll())
                .invoke(key -> leave(key).ifPresent(started::send))
                .onSubscription()
                .invoke(() -> checkAfter(CHECK_WHILE_WAITING))
                .onCancellation()
                .invoke(() -> cancelled = true);
    }

    /** Returns the key whose turn has come, if any has. */
    private synchronized Optional<Due<K>> enqueue(Due<K> due) {
        waiting.add(namespaceOf.apply(due.key()), due);
        return waiting.next();
    }

    private synchronized Optional<Due<K>> leave(K key) {
        waiting.done(namespaceOf.apply(key));
        return waiting.next();
    }

    private K run(Due<K> due) {
        if (!cancelled && passes.ready()) {
            passes.run(due);
        } else {
            park(due);
        }
        return due.key();
    }

    private synchronized void park(Due<K> due) {
        parked.add(due);
    }

    private synchronized List<Due<K>> unpark() {
        List<Due<K>> starting =
                parked.stream().flatMap(due -> enqueue(due).stream()).toList();
        parked.clear();
        return starting;
    }

    private void checkAfter(Duration delay) {
        ticker.after(delay, () -> {
            if (cancelled) {
                return;
            }
            boolean ready = passes.ready();
            if (ready) {
                unpark().forEach(started::send);
            }
            checkAfter(ready ? CHECK_WHILE_RUNNING : CHECK_WHILE_WAITING);
        });
    }
}
