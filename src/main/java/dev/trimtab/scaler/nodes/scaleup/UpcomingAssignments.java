package dev.trimtab.scaler.nodes.scaleup;

import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.scheduling.FitError;
import dev.trimtab.core.scheduling.NodeInfo;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Remembers which pod was given which node on order. Packing afresh in each pass could come out worse than the packing
 * that sized the order, and so buy a second node for the same pod.
 */
final class UpcomingAssignments {
    private record Booking(String node, String group, int groupSize) {}

    private boolean justStarted = true;
    private Map<Key, Booking> last = new LinkedHashMap<>();
    private Map<Key, Booking> next = new LinkedHashMap<>();

    /** Gives pods the places that they had, in the order that they got them, and returns the others. */
    Collection<Pod> honour(List<Pod> pods, PodAssignments assignments) {
        if (last.isEmpty()) {
            return pods;
        }
        Map<Key, Pod> unseated = new LinkedHashMap<>();
        pods.forEach(pod -> unseated.put(pod.key(), pod));
        last.forEach((key, booking) -> {
            Pod pod = unseated.get(key);
            NodeInfo node = assignments.snapshot().node(booking.node()).orElse(null);
            if (pod != null && node != null && assignments.snapshot().fit(pod).on(node) == null) {
                assignments.assignment(pod, node);
                unseated.remove(key);
            }
        });
        return unseated.values();
    }

    /**
     * After a restart the bookings are lost. Pods left over are then taken to be part of an order under way, as far as
     * the upcoming nodes' free CPU and memory together would hold them.
     */
    void recover(List<PodClass> leftOver, List<GroupCandidate> candidates, PodAssignments assignments) {
        if (!justStarted) {
            return;
        }
        long cpuMillis = 0;
        long memoryBytes = 0;
        for (NodeInfo node : assignments.upcoming()) {
            cpuMillis += node.node().allocatable().cpuMillis() - node.requestedCpuMillis();
            memoryBytes += node.node().allocatable().memoryBytes() - node.requestedMemoryBytes();
        }
        for (PodClass pods : leftOver) {
            GroupCandidate group = candidates.stream()
                    .filter(candidate -> candidate.upcoming() > 0 && suits(candidate, pods, assignments))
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

    private static boolean suits(GroupCandidate candidate, PodClass pods, PodAssignments assignments) {
        return candidate.probe(assignments.snapshot(), node -> {
            FitError fitError = pods.fit().on(node);
            return fitError == null || fitError.rule().liftedByGrowth();
        });
    }

    /**
     * The group whose order for this pod is still arriving, if any. The scheduler fills arriving nodes in its own way,
     * so only when the last has come is it known whether the pod needs another.
     */
    @Nullable
    GroupCandidate stillArriving(Pod pod, List<GroupCandidate> candidates) {
        Booking booking = last.get(pod.key());
        if (booking == null) {
            return null;
        }
        for (GroupCandidate candidate : candidates) {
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

    void close(PodAssignments assignments, boolean groupsKnown) {
        for (PodAssignments.Assignment assignment : assignments.assigned()) {
            PodAssignments.FutureNode future = assignment.future();
            if (future != null) {
                GroupCandidate group = future.group();
                int size = future.orderedNow() ? group.size() : group.group().target();
                next.put(assignment.pod().key(), new Booking(assignment.node().name(), group.id(), size));
            }
        }
        justStarted &= !groupsKnown;
        last = next;
        next = new LinkedHashMap<>();
    }
}
