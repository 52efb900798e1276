package dev.trimtab.platform.threads;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;

/**
 * Work that waits for a thread. Namespaces take turns, and none has more than its share running, so a namespace whose
 * work hangs leaves threads for the others. Not thread-safe.
 */
public final class FairQueue<T> {
    private final int share;
    private final int inAll;
    private final SequencedMap<String, Deque<T>> waiting = new LinkedHashMap<>();
    private final Multiset<String> running = HashMultiset.create();

    public FairQueue(int share, int inAll) {
        this.share = share;
        this.inAll = inAll;
    }

    public int inAll() {
        return inAll;
    }

    public void add(String namespace, T work) {
        waiting.computeIfAbsent(namespace, _ -> new ArrayDeque<>()).add(work);
    }

    public int waitingIn(String namespace) {
        Deque<T> queue = waiting.get(namespace);
        return queue == null ? 0 : queue.size();
    }

    /** The work whose turn it is, if any may start. It counts as running until {@link #done}. */
    public Optional<T> next() {
        if (running.size() >= inAll) {
            return Optional.empty();
        }
        return waiting.keySet().stream()
                .filter(namespace -> running.count(namespace) < share)
                .findFirst()
                .map(this::take);
    }

    public void done(String namespace) {
        running.remove(namespace);
    }

    private T take(String namespace) {
        Deque<T> queue = requireNonNull(waiting.remove(namespace));
        T work = queue.remove();
        if (!queue.isEmpty()) {
            waiting.put(namespace, queue);
        }
        running.add(namespace);
        return work;
    }
}
