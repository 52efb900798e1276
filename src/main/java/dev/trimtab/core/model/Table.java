package dev.trimtab.core.model;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one kind, with indexes. One thread writes and any may read. What a read returns, but for a scan, is a
 * copy, and never holds half an update.
 */
public final class Table<T> {
    private final Map<Key, T> rows = new ConcurrentHashMap<>();
    private final List<Index<?>> indexes = new CopyOnWriteArrayList<>();

    public Optional<T> get(Key key) {
        return Optional.ofNullable(rows.get(key));
    }

    public List<T> all() {
        return List.copyOf(rows.values());
    }

    /** The rows without a copy, for a search that usually ends early. It may or may not see changes made meanwhile. */
    public Collection<T> scan() {
        return Collections.unmodifiableCollection(rows.values());
    }

    public Set<Key> keys() {
        return Set.copyOf(rows.keySet());
    }

    public int size() {
        return rows.size();
    }

    /** Stores a row, or removes it if null, and returns what was there. */
    public synchronized @Nullable T put(Key key, @Nullable T row) {
        T before = row == null ? rows.remove(key) : rows.put(key, row);
        for (Index<?> index : indexes) {
            index.move(key, before, row);
        }
        return before;
    }

    /** Adds an index. A row for which the function gives null is left out of it. */
    public <I> Index<I> index(Function<T, @Nullable I> of) {
        return index(of, (_, _) -> {});
    }

    /** The listener hears of each value that gets its first row (true), or loses its last (false). */
    synchronized <I> Index<I> index(Function<T, @Nullable I> of, BiConsumer<I, Boolean> listener) {
        Index<I> index = new Index<>(of, listener);
        rows.forEach((key, row) -> index.move(key, null, row));
        indexes.add(index);
        return index;
    }

    private static final class Bucket<T> {
        final Map<Key, T> rows = new HashMap<>(2);

        @Nullable
        List<T> copy;
    }

    public final class Index<I> {
        private final Function<T, @Nullable I> of;
        private final Map<I, Bucket<T>> buckets = new HashMap<>();
        private final BiConsumer<I, Boolean> listener;

        private Index(Function<T, @Nullable I> of, BiConsumer<I, Boolean> listener) {
            this.of = of;
            this.listener = listener;
        }

        /** The very same list until one of its rows changes, so what is worked out from it can be kept as long. */
        public synchronized List<T> get(I value) {
            Bucket<T> bucket = buckets.get(value);
            if (bucket == null) {
                return List.of();
            }
            if (bucket.copy == null) {
                bucket.copy = List.copyOf(bucket.rows.values());
            }
            return bucket.copy;
        }

        public synchronized Set<I> values() {
            return Set.copyOf(buckets.keySet());
        }

        private synchronized void move(Key key, @Nullable T before, @Nullable T after) {
            I from = before == null ? null : of.apply(before);
            I to = after == null ? null : of.apply(after);
            if (after != null && to != null) {
                Bucket<T> bucket = buckets.computeIfAbsent(to, _ -> new Bucket<>());
                bucket.copy = null;
                if (bucket.rows.put(key, after) == null && bucket.rows.size() == 1) {
                    listener.accept(to, true);
                }
            }
            if (from != null && !from.equals(to)) {
                Bucket<T> bucket = buckets.get(from);
                if (bucket != null && bucket.rows.remove(key) != null) {
                    bucket.copy = null;
                    if (bucket.rows.isEmpty()) {
                        buckets.remove(from);
                        listener.accept(from, false);
                    }
                }
            }
        }
    }
}
