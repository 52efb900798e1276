package dev.trimtab.nodes.up;

import dev.trimtab.model.Key;
import dev.trimtab.model.Pod;
import dev.trimtab.nodes.fit.Misfit;
import dev.trimtab.nodes.fit.NodeInfo;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Remembers which pod was given which node on order. Packing afresh in each pass could come out worse than the packing
 * that sized the order, and so buy a second node for the same pod.
 */
final class Bookings {
    private record Booking(String node, String group, int groupSize) {}

    private boolean justStarted = true;
    private Map<Key, Booking> last = new LinkedHashMap<>();
    private Map<Key, Booking> next = new LinkedHashMap<>();

    /** Gives pods the places that they had, in the order that they got them, and returns the others. */
    Collection<Pod> honour(List<Pod> pods, Seating seating) {
        if (last.isEmpty()) {
            return pods;
        }
        Map<Key, Pod> unseated = new LinkedHashMap<>();
        pods.forEach(pod -> unseated.put(pod.key(), pod));
        last.forEach((key, booking) -> {
            Pod pod = unseated.get(key);
            NodeInfo node = seating.snapshot().node(booking.node()).orElse(null);
            if (pod != null && node != null && seating.snapshot().fit(pod).on(node) == null) {
                seating.seat(pod, node);
                unseated.remove(key);
            }
        });
        return unseated.values();
    }

    /**
     * After a restart the bookings are lost. Pods left over are then taken to be part of an order under way, as far as
     * the upcoming nodes' free CPU and memory together would hold them.
     */
    void recover(List<PodClass> leftOver, List<Candidate> candidates, Seating seating) {
        if (!justStarted) {
            return;
        }
        long cpuMillis = 0;
        long memoryBytes = 0;
        for (NodeInfo node : seating.upcoming()) {
            cpuMillis += node.node().allocatable().cpuMillis() - node.requestedCpuMillis();
            memoryBytes += node.node().allocatable().memoryBytes() - node.requestedMemoryBytes();
        }
        for (PodClass pods : leftOver) {
            Candidate group = candidates.stream()
                    .filter(candidate -> candidate.upcoming() > 0 && suits(candidate, pods, seating))
                    .findFirst()
                    .orElse(null);
            for (Pod pod : pods.waiting()) {
                if (group != null && pods.cpuMillis() <= cpuMillis && pods.memoryBytes() <= memoryBytes) {
                    cpuMillis -= pods.cpuMillis();
                    memoryBytes -= pods.memoryBytes();
                    last.put(
                            pod.key(), new Booking("", group.id(), group.group().target()));
                }
            }
        }
    }

    private static boolean suits(Candidate candidate, PodClass pods, Seating seating) {
        return candidate.probe(seating.snapshot(), node -> {
            Misfit misfit = pods.fit().on(node);
            return misfit == null || misfit.rule().liftedByGrowth();
        });
    }

    /**
     * The group whose order for this pod is still arriving, if any. The scheduler fills arriving nodes in its own way,
     * so only when the last has come is it known whether the pod needs another.
     */
    @Nullable
    Candidate stillArriving(Pod pod, List<Candidate> candidates) {
        Booking booking = last.get(pod.key());
        if (booking == null) {
            return null;
        }
        for (Candidate candidate : candidates) {
            if (candidate.id().equals(booking.group())
                    && candidate.group().target() - candidate.upcoming() < booking.groupSize()
                    && candidate.unavailable() == null
                    && candidate.group().target() >= booking.groupSize()) {
                next.put(pod.key(), booking);
                return candidate;
            }
        }
        return null;
    }

    void close(Seating seating, boolean groupsKnown) {
        for (Seating.Seat seat : seating.seats()) {
            Seating.Future future = seat.future();
            if (future != null) {
                Candidate group = future.group();
                int size = future.orderedNow() ? group.size() : group.group().target();
                next.put(seat.pod().key(), new Booking(seat.node().name(), group.id(), size));
            }
        }
        justStarted &= !groupsKnown;
        last = next;
        next = new LinkedHashMap<>();
    }
}
