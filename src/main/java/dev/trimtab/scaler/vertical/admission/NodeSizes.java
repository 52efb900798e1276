package dev.trimtab.scaler.vertical.admission;

import dev.trimtab.core.coordination.NodeShapes;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Placement;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** What the largest node that a pod could run on, now or once added, has left beside its DaemonSet and mirror pods. */
public record NodeSizes(ClusterView view, NodeShapes shapes) {
    /** Nodes of one size carry about the same daemons, so a few of them speak for the rest. */
    private static final int NODES_ASKED_OF_EACH_SIZE = 3;

    /** The name is a node's or a node group's, for messages. */
    record Room(String name, Resources amounts) {
        /** The part of the scarcer resource that it has room for, and then of both. */
        private double fitOf(Resources wanted) {
            double cpu = Math.min(1, (amounts.cpuMillis() + 1.0) / (wanted.cpuMillis() + 1.0));
            double memory = Math.min(1, (amounts.memoryBytes() + 1.0) / (wanted.memoryBytes() + 1.0));
            return Math.min(cpu, memory) + (cpu + memory) / 1000;
        }

        private boolean holds(Resources wanted) {
            return amounts.cpuMillis() >= wanted.cpuMillis() && amounts.memoryBytes() >= wanted.memoryBytes();
        }
    }

    /** Whether another program may add a node for this pod, of any size. A DaemonSet's pod has its node already. */
    public boolean othersAddNodeFor(Pod pod) {
        return shapes.addedByOthers() && !pod.ownedByDaemonSet();
    }

    /** A group that can grow, and whose empty node would take this pod. */
    public Optional<String> groupFor(Pod pod) {
        return addable(pod)
                .filter(room -> room.holds(pod.spec().requests()))
                .map(Room::name)
                .findFirst();
    }

    /** The best that there is for a pod that no node can hold. Empty if one can, or if the pod may run on none. */
    Optional<Room> tooSmallFor(Pod pod, Resources wanted) {
        List<Room> rooms = new ArrayList<>();
        Map<Resources, Integer> asked = new HashMap<>();
        Collection<Node> nodes = pod.ownedByDaemonSet() && pod.bound()
                ? view.node(pod.nodeName()).stream().toList()
                : view.nodes().all();
        for (Node node : nodes) {
            if (admits(node, pod) && asked.merge(node.allocatable(), 1, Integer::sum) <= NODES_ASKED_OF_EACH_SIZE) {
                rooms.add(room("node " + node.name(), node, daemonsOn(node, pod)));
                if (rooms.getLast().holds(wanted)) {
                    return Optional.empty();
                }
            }
        }
        addable(pod).forEach(rooms::add);
        return rooms.stream()
                .max(Comparator.<Room>comparingDouble(room -> room.fitOf(wanted))
                        .thenComparing(Room::name))
                .filter(best -> !best.holds(wanted));
    }

    private Stream<Room> addable(Pod pod) {
        return pod.ownedByDaemonSet()
                ? Stream.empty()
                : shapes.addable().stream()
                        .filter(shape -> admits(shape.node(), pod))
                        .map(shape -> room("node group " + shape.group(), shape.node(), shape.overhead()));
    }

    private Resources daemonsOn(Node node, Pod pod) {
        return view.podsOn(node.name()).stream()
                .filter(other ->
                        (other.ownedByDaemonSet() || other.mirror()) && !other.finished() && !other.terminating())
                .filter(other -> !Objects.equals(other.owner(), pod.owner()))
                .map(Pod::requests)
                .reduce(Resources.NONE, Resources::plus);
    }

    private static Room room(String name, Node node, Resources taken) {
        Resources all = node.allocatable();
        return new Room(
                name,
                Resources.of(
                        Quantity.millicores(Math.max(0, all.cpuMillis() - taken.cpuMillis())),
                        Quantity.bytes(Math.max(0, all.memoryBytes() - taken.memoryBytes()))));
    }

    /** Taints that Kubernetes sets for a node's state will pass, and say nothing of which pods it is for. */
    private static boolean admits(Node node, Pod pod) {
        Placement placement = pod.spec().placement();
        return node.allocatable().has(Resources.CPU)
                && node.allocatable().has(Resources.MEMORY)
                && placement.selects(node.name(), node.labels())
                && node.taints().stream()
                        .filter(taint -> !taint.key().startsWith("node.kubernetes.io/"))
                        .noneMatch(placement::keptOffBy);
    }
}
