package dev.trimtab.scaler.nodes.scaleup;

import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.scheduling.NodeInfo;
import dev.trimtab.core.scheduling.Snapshot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The nodes that can take waiting pods in one decision, and which pod has been given which. */
final class PodAssignments {
    /** A node that does not exist yet: one that was on order already, or one that this decision orders. */
    record FutureNode(GroupCandidate group, boolean orderedNow) {}

    record Assignment(Pod pod, NodeInfo node, @Nullable FutureNode future) {}

    private final Snapshot snapshot;
    private final Headroom headroom;
    private final List<NodeInfo> nodes = new ArrayList<>();
    private final Map<NodeInfo, FutureNode> futures = new HashMap<>();
    private final Map<GroupCandidate, NodeInfo> firstUpcoming = new LinkedHashMap<>();
    private final Map<Key, Assignment> assigned = new LinkedHashMap<>();

    /** The fullest nodes come first, so that waiting and expected pods keep no idle node in use. */
    PodAssignments(Snapshot snapshot, Headroom headroom, List<GroupCandidate> candidates, Set<String> closed) {
        this.snapshot = snapshot;
        this.headroom = headroom;
        snapshot.nodes().stream()
                .filter(node -> !closed.contains(node.name()))
                .sorted(Comparator.comparingLong(node -> -node.requestedCpuMillis()))
                .forEach(nodes::add);
        for (GroupCandidate candidate : candidates) {
            for (int ordinal = 1; ordinal <= candidate.upcoming(); ordinal++) {
                NodeInfo node = candidate.template().addTo(snapshot, candidate.id(), ordinal);
                firstUpcoming.putIfAbsent(candidate, node);
                add(node, new FutureNode(candidate, false));
            }
        }
    }

    Snapshot snapshot() {
        return snapshot;
    }

    Headroom headroom() {
        return headroom;
    }

    /** In the order in which they were given. */
    Collection<Assignment> assigned() {
        return assigned.values();
    }

    @Nullable
    Assignment assignmentOf(Pod pod) {
        return assigned.get(pod.key());
    }

    /** The nodes that were on order before this decision. */
    List<NodeInfo> upcoming() {
        return futures.entrySet().stream()
                .filter(node -> !node.getValue().orderedNow())
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Returns the last of the new nodes. */
    NodeInfo order(GroupCandidate candidate) {
        for (int count = candidate.step(); count > 0; count--) {
            add(candidate.addNext(snapshot, 0), new FutureNode(candidate, true));
            candidate.order();
            headroom.spend(candidate.template().node(), 1);
        }
        return nodes.getLast();
    }

    void assignment(Pod pod, NodeInfo node) {
        snapshot.place(pod, node);
        assigned.put(pod.key(), new Assignment(pod, node, futures.get(node)));
    }

    /**
     * Places pods where there is room already, and returns the classes with pods left over. Within one priority, pods
     * that few upcoming nodes suit go first, then large ones, which packs those nodes as they were packed when ordered.
     */
    List<PodClass> scheduleWithoutOrdering(Collection<Pod> pods) {
        List<PodClass> classes = PodClass.of(pods, snapshot, nodes);
        if (!firstUpcoming.isEmpty()) {
            classes = PodClass.largestFirst(
                    classes, firstUpcoming.keySet().iterator().next().template());
        }
        Map<PodClass, Long> choices = new HashMap<>();
        classes.forEach(each -> choices.put(
                each,
                firstUpcoming.values().stream()
                        .filter(node -> each.fit().on(node) == null)
                        .count()));
        classes.sort(Comparator.comparingInt(PodClass::priority)
                .reversed()
                .thenComparing(each -> choices.getOrDefault(each, 0L)));
        settle(classes);
        return classes;
    }

    /** Repeats while it gets anywhere, since one pod's place can satisfy another's affinity. Drops finished classes. */
    void settle(List<PodClass> classes) {
        int before;
        do {
            before = assigned.size();
            classes.forEach(this::settle);
            classes.removeIf(pods -> pods.waiting().isEmpty());
        } while (assigned.size() > before);
    }

    void settle(PodClass pods) {
        while (!pods.waiting().isEmpty()) {
            NodeInfo node = pods.search().next();
            if (node == null) {
                return;
            }
            assignment(pods.waiting().removeFirst(), node);
        }
    }

    private void add(NodeInfo node, FutureNode future) {
        nodes.add(node);
        futures.put(node, future);
    }
}
