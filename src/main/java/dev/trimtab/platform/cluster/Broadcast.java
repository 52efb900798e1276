package dev.trimtab.platform.cluster;

import dev.trimtab.platform.threads.Fatal;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.subscription.BackPressureStrategy;
import io.smallrye.mutiny.subscription.Cancellable;
import io.smallrye.mutiny.subscription.MultiEmitter;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/** A hot stream with no buffer: subscribers run on the sender's thread, so they only note that work is due. */
public final class Broadcast<T> {
    private static final Logger LOG = Logger.getLogger(Broadcast.class);

    private final List<MultiEmitter<? super T>> subscribers = new CopyOnWriteArrayList<>();

    public Multi<T> stream() {
        return Multi.createFrom()
                .emitter(
                        emitter -> {
                            subscribers.add(emitter);
                            emitter.onTermination(() -> subscribers.remove(emitter));
                        },
                        BackPressureStrategy.IGNORE);
    }

    /**
     * The items of all these streams, subscribed to in order, for a subscriber that takes whatever comes. Mutiny's own
     * merge queues at most what it has requested, and so fails when two threads emit at once.
     */
    public static <T> Multi<T> merged(List<? extends Multi<? extends T>> streams) {
        return Multi.createFrom()
                .emitter(
                        emitter -> {
                            List<Cancellable> subscriptions = streams.stream()
                                    .map(stream -> stream.subscribe().with(emitter::emit, emitter::fail))
                                    .toList();
                            emitter.onTermination(() -> subscriptions.forEach(Cancellable::cancel));
                        },
                        BackPressureStrategy.IGNORE);
    }

    /** Calls a listener for each item. Its failure on one item is logged and costs it no others. */
    public void listen(Consumer<? super T> listener) {
        stream().subscribe().with(item -> {
            try {
                listener.accept(item);
            } catch (RuntimeException e) {
                LOG.error("A listener failed", e);
            } catch (Error e) {
                Fatal.ifError(e);
                throw e;
            }
        });
    }

    public void send(T item) {
        subscribers.forEach(subscriber -> subscriber.emit(item));
    }
}
