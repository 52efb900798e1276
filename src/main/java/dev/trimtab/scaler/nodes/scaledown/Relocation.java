package dev.trimtab.scaler.nodes.scaledown;

import com.google.common.base.Suppliers;
import dev.trimtab.core.coordination.ReplacementSizes;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.scheduling.NodeInfo;
import dev.trimtab.core.scheduling.Snapshot;
import dev.trimtab.scaler.nodes.drain.DrainContext;
import dev.trimtab.scaler.nodes.drain.DrainRules;
import dev.trimtab.scaler.nodes.drain.Drains;
import dev.trimtab.scaler.nodes.health.ClusterState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Moves pods off nodes in a simulation. It is cumulative: moved pods stay moved, and removed nodes receive nothing. */
public final class Relocation {
    /** A pod that no other node takes, and why. */
    record Stranded(Pod pod, String why) {}

    /** Pods that have this in common are replaced at one size. */
    private record Sibling(@Nullable Ref owner, Map<String, String> labels, PodSpec spec) {
        /** A spec takes long to hash. */
        @Override
        public int hashCode() {
            return Objects.hashCode(owner);
        }
    }

    private final Supplier<Snapshot> snapshot;
    private final ClusterView view;
    private final DrainRules rules;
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
            DrainContext shared,
            ReplacementSizes sizes) {
        this.view = shared.view();
        this.rules = shared.rules();
        Map<Sibling, PodSpec> known = new HashMap<>();
        this.sizes =
                pod -> known.computeIfAbsent(new Sibling(pod.owner(), pod.labels(), pod.spec()), _ -> sizes.of(pod));
        Set<String> destinations = cluster.nodes().stream()
                .filter(cluster::lasts)
                .map(Node::name)
                .filter(name -> !underWay.nodes().contains(name)
                        && view.unreadablePodOn(name).isEmpty())
                .collect(Collectors.toSet());
        this.receives = node -> destinations.contains(node.name());
        this.snapshot = Suppliers.memoize(() -> {
            Snapshot real = planned.get();
            real.nodes().stream().filter(NodeInfo::template).forEach(real::removeNode);
            underWay.outgoing().stream()
                    .flatMap(name -> real.node(name).stream())
                    .forEach(node -> keepRoomForEvicted(real, node));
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
        // The scheduler places the pods while the emptied node is still there, and counts it when it spreads them.
        Optional<NodeInfo> emptied = cluster.node(node.name());
        emptied.ifPresent(info -> info.pods().stream()
                .filter(pod -> !DrainRules.daemon(pod) && !pod.mirror())
                .forEach(pod -> {
                    cluster.remove(pod, info);
                    if (!pod.bound()) {
                        pods.add(pod);
                    }
                }));
        for (Pod pod : pods) {
            Predicate<NodeInfo> allowed =
                    receives.and(other -> !other.name().equals(node.name()) && !mustPreempt(pod, other));
            Optional<NodeInfo> place = cluster.findPlace(pod, allowed);
            if (place.isEmpty()) {
                Stranded stranded = new Stranded(pod, cluster.whyNoPlace(pod, allowed));
                cluster.revert();
                return Optional.of(stranded);
            }
            cluster.place(pod, place.get());
        }
        emptied.ifPresent(cluster::removeNode);
        cluster.commit();
        return Optional.empty();
    }

    /** The simulation counts the room of expendable pods as free, which it is not for a pod that never preempts. */
    private boolean mustPreempt(Pod pod, NodeInfo node) {
        return !pod.spec().preempts()
                && view.podsOn(node.name()).stream().anyMatch(other -> rules.expendable(other) && other.live());
    }

    /** Some controllers create the next pod only when the last has gone, so that nothing is pending for it yet. */
    private void keepRoomForEvicted(Snapshot cluster, NodeInfo node) {
        for (Pod pod : node.pods()) {
            if (rules.awaitsReplacement(pod)) {
                Pod next = replacement(pod, sizes);
                cluster.remove(pod, node);
                cluster.findPlace(next, receives).ifPresent(place -> cluster.place(next, place));
            }
        }
    }
}
