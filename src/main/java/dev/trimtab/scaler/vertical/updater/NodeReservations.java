package dev.trimtab.scaler.vertical.updater;

import dev.trimtab.core.coordination.Disruption;
import dev.trimtab.core.coordination.Placements;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Placement;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Resources;
import dev.trimtab.scaler.vertical.spec.ContainerPolicy;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds nodes for larger replacements, for all VPAs together, so that two are never promised the same room. */
final class NodeReservations {
    private static final Duration LONGEST_PROMISE = Duration.ofMinutes(2);

    /** The pod is the replacement on its node. Where that is the old pod's node, the old pod's room is part of it. */
    private record Promise(Key vpa, Pod replacement, Instant expires) {}

    private final ClusterView view;
    private final Placements placements;
    private final Map<String, Promise> byEvicted = new HashMap<>();

    NodeReservations(ClusterView view, Placements placements) {
        this.view = view;
        this.placements = placements;
    }

    static boolean grows(Pod pod, PodSpec replacement) {
        return ContainerPolicy.RESOURCES.stream()
                .anyMatch(name -> replacement
                                .requests()
                                .orZero(name)
                                .compareTo(pod.requests().orZero(name))
                        > 0);
    }

    /** Promises the room if there is any; otherwise says why there is none, which a sibling may know already. */
    synchronized Optional<String> reserve(
            Key vpa, Disruption eviction, Pod replacement, @Nullable String nowhereElse, Instant now) {
        Pod pod = eviction.pod();
        byEvicted.values().removeIf(promise -> promise.expires().isBefore(now));
        Placements.Place place = !eviction.surge() && fitsOwnNode(pod, replacement)
                ? new Placements.Place.On(pod.nodeName())
                : nowhereElse != null
                        ? new Placements.Place.Nowhere(nowhereElse)
                        : placements.find(
                                eviction.surge() ? replacement : pod,
                                replacement,
                                byEvicted.values().stream()
                                        .map(Promise::replacement)
                                        .toList(),
                                now);
        return switch (place) {
            case Placements.Place.Nowhere(String why) -> Optional.of(why);
            case Placements.Place.On(String node) -> {
                byEvicted.put(pod.uid(), new Promise(vpa, replacement.onNode(node), now.plus(LONGEST_PROMISE)));
                yield Optional.empty();
            }
        };
    }

    synchronized void release(Pod pod) {
        byEvicted.remove(pod.uid());
    }

    /** The VPA's replacements have been scheduled, and now take their room themselves. */
    synchronized void releaseAll(Key vpa) {
        byEvicted.values().removeIf(promise -> promise.vpa().equals(vpa));
    }

    /** The usual case, which needs no picture of the cluster: where the pod runs now, only its size is new. */
    private boolean fitsOwnNode(Pod pod, Pod replacement) {
        Node node = view.node(pod.nodeName()).orElse(null);
        Placement placement = replacement.spec().placement();
        if (node == null
                || (node.cordoned() && !pod.ownedByDaemonSet())
                || !placement.selects(node.name(), node.labels())
                || node.taints().stream().anyMatch(placement::keptOffBy)) {
            return false;
        }
        Resources taken = Stream.concat(
                        view.podsOn(node.name()).stream()
                                .filter(other -> !other.finished()
                                        && !other.uid().equals(pod.uid())
                                        && !byEvicted.containsKey(other.uid())),
                        byEvicted.values().stream()
                                .map(Promise::replacement)
                                .filter(other -> other.nodeName().equals(node.name())))
                .map(Pod::requests)
                .reduce(replacement.requests(), Resources::plus);
        return !grows(pod, replacement.spec())
                || ContainerPolicy.RESOURCES.stream()
                        .allMatch(name ->
                                taken.orZero(name).compareTo(node.allocatable().orZero(name)) <= 0);
    }
}
