package dev.trimtab.core.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one kind, with indexes. One thread writes and any may read. What a read returns never changes, and
 * never holds half an update.
 */
public final class Table<T> {
    /** Under the table's lock. A concurrent map would give each of its bins a monitor in the native executable. */
    private final Map<Key, T> rows = new HashMap<>();

    private final List<Index<?>> indexes = new ArrayList<>();
    private @Nullable List<T> all;

    public synchronized Optional<T> get(Key key) {
        return Optional.ofNullable(rows.get(key));
    }

    /** The very same list until a row changes. */
    public synchronized List<T> all() {
        if (all == null) {
            all = List.copyOf(rows.values());
        }
        return all;
    }

    public synchronized Set<Key> keys() {
        return Set.copyOf(rows.keySet());
    }

    public synchronized int size() {
        return rows.size();
    }

    /** Stores a row, or removes it if null, and returns what was there. */
    public synchronized @Nullable T put(Key key, @Nullable T row) {
        T before = row == null ? rows.remove(key) : rows.put(key, row);
        all = null;
        for (Index<?> index : indexes) {
            index.move(before, row);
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
        rows.values().forEach(row -> index.move(null, row));
        indexes.add(index);
        return index;
    }

    /** Each value's rows are one list, in the order of their coming, so a row costs an index one reference. */
    public final class Index<I> {
        private final Function<T, @Nullable I> of;
        /** A list is an {@link ArrayList} from a write until the next read, and immutable from then on. */
        private final Map<I, List<T>> buckets = new HashMap<>();

        private final BiConsumer<I, Boolean> listener;

        private Index(Function<T, @Nullable I> of, BiConsumer<I, Boolean> listener) {
            this.of = of;
            this.listener = listener;
        }

        /** The very same list until one of its rows changes, so what is worked out from it can be kept as long. */
        public synchronized List<T> get(I value) {
            List<T> bucket = buckets.getOrDefault(value, List.of());
            if (bucket instanceof ArrayList<T>) {
                bucket = List.copyOf(bucket);
                buckets.put(value, bucket);
            }
            return bucket;
        }

        public synchronized Set<I> values() {
            return Set.copyOf(buckets.keySet());
        }

        private synchronized void move(@Nullable T before, @Nullable T after) {
            I from = before == null ? null : of.apply(before);
            I to = after == null ? null : of.apply(after);
            if (after != null && to != null) {
                List<T> bucket = writable(to);
                if (to.equals(from)) {
                    bucket.set(positionOf(before, bucket), after);
                    return;
                }
                bucket.add(after);
                if (bucket.size() == 1) {
                    listener.accept(to, true);
                }
            }
            if (from != null) {
                List<T> bucket = writable(from);
                bucket.remove(positionOf(before, bucket));
                if (bucket.isEmpty()) {
                    buckets.remove(from);
                    listener.accept(from, false);
                }
            }
        }

        private List<T> writable(I value) {
            List<T> bucket = buckets.getOrDefault(value, List.of());
            if (!(bucket instanceof ArrayList<T>)) {
                bucket = new ArrayList<>(bucket);
                buckets.put(value, bucket);
            }
            return bucket;
        }

        @SuppressWarnings("ReferenceEquality") // Comparing by value would read every row on the way.
        private int positionOf(@Nullable T row, List<T> bucket) {
            int position = 0;
            while (bucket.get(position) != row) {
                position++;
            }
            return position;
        }
    }
}
