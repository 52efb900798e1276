package dev.trimtab.nodes.down;

import com.google.common.base.Suppliers;
import dev.trimtab.coordination.ReplacementSizes;
import dev.trimtab.model.Node;
import dev.trimtab.model.Pod;
import dev.trimtab.model.PodStatus;
import dev.trimtab.nodes.drain.DrainRules;
import dev.trimtab.nodes.drain.Drains;
import dev.trimtab.nodes.fit.NodeInfo;
import dev.trimtab.nodes.fit.Snapshot;
import dev.trimtab.nodes.health.ClusterState;
import dev.trimtab.nodes.health.Readiness;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Moves pods off nodes in a simulation. It is cumulative: moved pods stay moved, and removed nodes receive nothing. */
public final class Relocation {
    /** A pod that no other node takes, and why. */
    record Stranded(Pod pod, String why) {}

    private final Supplier<Snapshot> snapshot;
    private final ReplacementSizes sizes;
    private final Predicate<NodeInfo> receives;

    /**
     * Prepares a simulation.
     *
     * @param planned the cluster with the room that pending, expected and draining pods will take. It is asked for
     *     only if a node gets that far
     */
    public Relocation(
            Supplier<Snapshot> planned,
            ClusterState cluster,
            Drains.UnderWay underWay,
            DrainRules rules,
            ReplacementSizes sizes) {
        this.sizes = sizes;
        Set<String> destinations = cluster.nodes().stream()
                .filter(node -> cluster.readiness(node) == Readiness.READY && node.deletion() == null)
                .map(Node::name)
                .filter(name -> !underWay.nodes().contains(name))
                .collect(Collectors.toSet());
        this.receives = node -> destinations.contains(node.name());
        this.snapshot = Suppliers.memoize(() -> {
            Snapshot real = planned.get();
            real.nodes().stream().filter(NodeInfo::template).forEach(real::removeNode);
            underWay.outgoing().stream()
                    .flatMap(name -> real.node(name).stream())
                    .forEach(node -> keepRoomForEvicted(real, node, rules));
            return real;
        });
    }

    /** The pod that takes this one's place once it is evicted. */
    public static Pod replacement(Pod pod, ReplacementSizes sizes) {
        return new Pod(
                pod.key(),
                pod.uid(),
                pod.created(),
                null,
                pod.labels(),
                pod.annotations(),
                pod.owner(),
                "",
                sizes.of(pod),
                PodStatus.NEW);
    }

    /** Takes the node out, if its own moving pods and those that the simulation has put on it all find a place. */
    Optional<Stranded> remove(Node node, List<Pod> moving) {
        Snapshot cluster = snapshot.get();
        List<Pod> pods = new ArrayList<>();
        moving.forEach(pod -> pods.add(replacement(pod, sizes)));
        cluster.fork();
        cluster.node(node.name()).ifPresent(info -> {
            info.pods().stream()
                    .filter(pod -> !pod.bound() && !DrainRules.daemon(pod))
                    .forEach(pods::add);
            cluster.removeNode(info);
        });
        for (Pod pod : pods) {
            Optional<NodeInfo> place = cluster.findPlace(pod, receives);
            if (place.isEmpty()) {
                Stranded stranded = new Stranded(pod, cluster.whyNoPlace(pod, receives));
                cluster.revert();
                return Optional.of(stranded);
            }
            cluster.place(pod, place.get());
        }
        cluster.commit();
        return Optional.empty();
    }

    /** Some controllers create the next pod only when the last has gone, so that nothing is pending for it yet. */
    private void keepRoomForEvicted(Snapshot cluster, NodeInfo node, DrainRules rules) {
        for (Pod pod : node.pods()) {
            if (rules.awaitsReplacement(pod)) {
                Pod next = replacement(pod, sizes);
                cluster.remove(pod, node);
                cluster.findPlace(next, receives).ifPresent(place -> cluster.place(next, place));
            }
        }
    }
}
