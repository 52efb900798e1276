package dev.trimtab.core.scheduling;

import dev.trimtab.core.coordination.Placements;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.scheduling.storage.Storage;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Answers {@link Placements} by the scheduler's rules. Many pods ask at once, so one snapshot serves for a moment. */
public final class SchedulerPlacements implements Placements {
    private static final Duration SNAPSHOT_LIFE = Duration.ofMillis(500);

    private final ClusterView view;
    private final Function<Pod, Optional<Storage>> storageFor;
    /** Held weakly, since it is large and may not be needed again for days. */
    private WeakReference<@Nullable Snapshot> latest = new WeakReference<>(null);

    private Instant taken = Instant.EPOCH;

    /** The function gives the storage that a pod's volumes need, or nothing while that is being read. */
    public SchedulerPlacements(ClusterView view, Function<Pod, Optional<Storage>> storageFor) {
        this.view = view;
        this.storageFor = storageFor;
    }

    @Override
    public synchronized Place find(Pod leaving, Pod replacement, List<Pod> promised, Instant now) {
        Storage storage = storageFor.apply(replacement).orElse(null);
        if (storage == null) {
            return new Place.Nowhere("its volumes or devices have not been read yet");
        }
        Snapshot snapshot = snapshot(storage, now);
        snapshot.fork();
        try {
            snapshot.node(leaving.nodeName()).ifPresent(node -> snapshot.remove(leaving, node));
            for (Pod pod : promised) {
                snapshot.node(pod.nodeName()).ifPresent(node -> {
                    snapshot.remove(pod, node);
                    snapshot.place(pod, node);
                });
            }
            Predicate<NodeInfo> usable = node -> node.node().deletion() == null;
            return snapshot.findPlace(replacement, usable)
                    .<Place>map(node -> new Place.On(node.name()))
                    .orElseGet(() -> new Place.Nowhere(snapshot.whyNoPlace(replacement, usable)));
        } finally {
            snapshot.revert();
        }
    }

    private Snapshot snapshot(Storage storage, Instant now) {
        Snapshot snapshot = latest.get();
        if (snapshot == null || !snapshot.storage().equals(storage) || now.isAfter(taken.plus(SNAPSHOT_LIFE))) {
            snapshot = Snapshot.of(view, storage, view.nodes().all(), pod -> !pod.terminating());
            latest = new WeakReference<>(snapshot);
            taken = now;
        }
        return snapshot;
    }
}
