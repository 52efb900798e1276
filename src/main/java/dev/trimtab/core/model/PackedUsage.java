package dev.trimtab.core.model;

import com.google.common.primitives.ImmutableIntArray;
import com.google.common.primitives.ImmutableLongArray;
import java.time.Duration;
import java.time.Instant;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The samples of one poll, in columns. Each poll replaces them all, and five objects for each pod would be most of the
 * garbage that outlives the young generation. Of two samples of one pod, the later counts.
 */
public final class PackedUsage extends AbstractMap<Key, PodUsage> {
    /** Takes samples as they are read. */
    public static final class Builder {
        private final List<Key> pods;
        private final List<Instant> timestamps;
        private final List<Duration> windows;
        private final ImmutableIntArray.Builder firstContainers;
        private final List<String> names;
        private final ImmutableLongArray.Builder amounts;

        public Builder(int expectedPods) {
            pods = new ArrayList<>(expectedPods);
            timestamps = new ArrayList<>(expectedPods);
            windows = new ArrayList<>(expectedPods);
            firstContainers = ImmutableIntArray.builder(expectedPods + 1).add(0);
            names = new ArrayList<>(expectedPods);
            amounts = ImmutableLongArray.builder(2 * expectedPods);
        }

        public void add(PodUsage sample) {
            pods.add(sample.pod());
            timestamps.add(sample.timestamp());
            windows.add(sample.window());
            for (PodUsage.ContainerUsage container : sample.containers()) {
                names.add(container.name());
                amounts.add(container.cpuMillis()).add(container.memoryBytes());
            }
            firstContainers.add(names.size());
        }

        /** The builder is not used after this. */
        public PackedUsage build() {
            return new PackedUsage(this);
        }
    }

    private final List<Key> pods;
    private final List<Instant> timestamps;
    private final List<Duration> windows;

    /** Where each row's containers begin in {@link #names}, and then where the last row's end. */
    private final ImmutableIntArray firstContainers;

    private final List<String> names;

    /** Each container's CPU, and then its memory. */
    private final ImmutableLongArray amounts;

    /** Sorted. Each is the hash of a key above the number of its row. */
    private final long[] byHash;

    /** The rows of keys that share their hash, which a tenant can choose to. */
    private final Map<Key, Integer> collisions = new HashMap<>();

    private PackedUsage(Builder columns) {
        pods = columns.pods;
        timestamps = columns.timestamps;
        windows = columns.windows;
        firstContainers = columns.firstContainers.build();
        names = columns.names;
        amounts = columns.amounts.build();
        byHash = IntStream.range(0, pods.size())
                .mapToLong(row -> hashOf(pods.get(row)) | row)
                .toArray();
        Arrays.sort(byHash);
        for (int at = 1; at < byHash.length; at++) {
            if (byHash[at] >> Integer.SIZE == byHash[at - 1] >> Integer.SIZE) {
                collisions.put(pods.get((int) byHash[at - 1]), (int) byHash[at - 1]);
                collisions.put(pods.get((int) byHash[at]), (int) byHash[at]);
            }
        }
    }

    @Override
    public @Nullable PodUsage get(@Nullable Object pod) {
        if (!(pod instanceof Key key)) {
            return null;
        }
        Integer collided = collisions.get(key);
        if (collided != null) {
            return sample(collided);
        }
        int found = Arrays.binarySearch(byHash, hashOf(key));
        int at = found < 0 ? -found - 1 : found;
        return at < byHash.length && pods.get((int) byHash[at]).equals(key) ? sample((int) byHash[at]) : null;
    }

    /** A copy of every sample. */
    @Override
    public Set<Entry<Key, PodUsage>> entrySet() {
        Map<Key, PodUsage> all = new HashMap<>();
        IntStream.range(0, pods.size()).forEach(row -> all.put(pods.get(row), sample(row)));
        return Set.copyOf(all.entrySet());
    }

    private PodUsage sample(int row) {
        int first = firstContainers.get(row);
        PodUsage.ContainerUsage[] containers = new PodUsage.ContainerUsage[firstContainers.get(row + 1) - first];
        for (int at = first; at < first + containers.length; at++) {
            containers[at - first] =
                    new PodUsage.ContainerUsage(names.get(at), amounts.get(2 * at), amounts.get(2 * at + 1));
        }
        return new PodUsage(pods.get(row), timestamps.get(row), windows.get(row), List.of(containers));
    }

    private static long hashOf(Key key) {
        return (long) key.hashCode() << Integer.SIZE;
    }
}
