package dev.trimtab.scaler.nodes.provider.clusterapi;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Our writes that the informers may not show yet. */
final class OwnWrites {
    /** The API server gives up on a request after a minute, so by then a write has arrived or never will. */
    static final Duration IN_FLIGHT = Duration.ofSeconds(75);

    private record Resize(long generationBefore, int replicas, Instant until) {}

    private final InstantSource clock;

    /** By UID. */
    private final Map<String, Resize> resizes = new ConcurrentHashMap<>();

    private final Map<String, Instant> leaving = new ConcurrentHashMap<>();

    /** Marked, with the lowering still to be sent. */
    private final Set<String> marking = ConcurrentHashMap.newKeySet();

    OwnWrites(InstantSource clock) {
        this.clock = clock;
    }

    void resized(Scalable before, int replicas) {
        resizes.put(before.uid(), new Resize(before.generation(), replicas, deadline()));
    }

    void deleted(Machine machine) {
        leaving.put(machine.uid(), deadline());
    }

    /** A write of replicas raises the generation, which is how an informer shows that it has caught up. */
    int target(Scalable seen) {
        Resize resize = resizes.get(seen.uid());
        return resize != null && seen.generation() <= resize.generationBefore ? resize.replicas : seen.target();
    }

    boolean isLeaving(Machine machine) {
        return leaving.containsKey(machine.uid());
    }

    <T> T whileMarking(Machine machine, Supplier<T> writes) {
        marking.add(machine.uid());
        try {
            return writes.get();
        } finally {
            marking.remove(machine.uid());
        }
    }

    /** Whether a mark on this Machine is accounted for by a deletion of ours, finished or not. */
    boolean explainsMark(Machine machine) {
        return marking.contains(machine.uid()) || isLeaving(machine);
    }

    void expire() {
        Instant now = clock.instant();
        resizes.values().removeIf(resize -> now.isAfter(resize.until));
        leaving.values().removeIf(now::isAfter);
    }

    private Instant deadline() {
        return clock.instant().plus(IN_FLIGHT);
    }
}
