package dev.trimtab.scaler.nodes.consolidation;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.cost.CheapestMix;
import dev.trimtab.core.cost.Price;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.scheduling.NodeInfo;
import dev.trimtab.core.scheduling.PodFit;
import dev.trimtab.core.scheduling.Snapshot;
import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.scaler.nodes.scaleup.NodeOffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tries moves on a snapshot. Pods are placed as kube-scheduler places them, on the emptiest node, and in the order in which
 * the drains will evict them. A tighter packing would exist only on paper.
 */
final class MoveSimulation {
    /** Most pods go to one of so many of the emptiest nodes. The others are asked only for a pod that fits none of these. */
    private static final int EMPTIEST = 64;

    /** So many of the pods that are yet to come are placed anew in each trial. The rest keep their places. */
    private static final int PLACED_ANEW = 200;

    private static final double EVENNESS = 1;

    /** A node, with the pods that would come back elsewhere, as they would come back, the largest first. */
    record Source(Node node, List<Pod> pods) {}

    /** The order in which the pods are to be evicted, and those that would find no node. */
    record Trial(List<Pod> order, List<Pod> stranded) {}

    private final Snapshot snapshot;
    private final List<NodeInfo> emptiestFirst;
    private final Set<String> receivers;
    private final List<Pod> toCome = new ArrayList<>();

    /** Of the pods that are yet to come, only those count for which there is room now. */
    MoveSimulation(ClusterView view, Storage storage, Survey survey, List<Pod> coming) {
        snapshot = Snapshot.downToPriority(view, storage, survey.cluster().nodes(), Integer.MIN_VALUE);
        receivers = survey.cluster().nodes().stream()
                .filter(node -> survey.cluster().lasts(node)
                        && !survey.leaving(node)
                        && view.unreadablePodOn(node.name()).isEmpty())
                .map(Node::name)
                .collect(Collectors.toSet());
        Map<Key, NodeInfo> places = new HashMap<>();
        for (Pod pod : coming) {
            snapshot.findPlace(pod, node -> receivers.contains(node.name())).ifPresent(node -> {
                snapshot.place(pod, node);
                if (toCome.size() < PLACED_ANEW) {
                    toCome.add(pod);
                    places.put(pod.key(), node);
                }
            });
        }
        toCome.forEach(pod -> snapshot.remove(pod, requireNonNull(places.get(pod.key()))));
        emptiestFirst = snapshot.nodes().stream()
                .filter(node -> receivers.contains(node.name()))
                .sorted(Comparator.comparingDouble(node -> fullness(node, 0, 0)))
                .toList();
    }

    /** The name has a character that no real pod's can have. */
    static Pod standIn(Pod shape, String name) {
        return new Pod(
                new Key(shape.key().namespace(), name),
                "",
                shape.created(),
                null,
                shape.labels(),
                Map.of(),
                shape.owner(),
                "",
                shape.spec(),
                PodStatus.NEW);
    }

    boolean keepsRoom() {
        return !toCome.isEmpty();
    }

    /** What the pods on a node request, as one number. */
    double worthOn(Node node) {
        return snapshot.node(node.name())
                .map(info -> Price.worth(info.requestedCpuMillis(), info.requestedMemoryBytes()))
                .orElse(0.0);
    }

    /** The cheapest new nodes for these pods, if it finds room for all. */
    Optional<List<NodeOffer>> nodesFor(List<Pod> pods, List<NodeOffer> offers, double fill, double ceiling) {
        List<CheapestMix.Filled> mix =
                NodeOffer.cheapestMix(offers, List.copyOf(snapshot.classes(pods)), fill, ceiling, snapshot);
        return Optional.of(mix.stream().map(node -> offers.get(node.type())).toList())
                .filter(_ ->
                        mix.stream().flatMapToInt(node -> node.pods().stream()).sum() == pods.size());
    }

    Trial attempt(List<Source> sources, List<NodeOffer> added, boolean keepRoom) {
        return attempt(sources, sources.size(), added, keepRoom);
    }

    /**
     * Drains so many of the sources, while none of them takes a pod. Evicts the largest pods first, or if that strands any,
     * each time the pod that suits the emptiest node best.
     */
    Trial attempt(List<Source> sources, int drained, List<NodeOffer> added, boolean keepRoom) {
        Trial bySize = attempt(sources, drained, added, keepRoom, false);
        if (bySize.stranded().isEmpty()) {
            return bySize;
        }
        Trial steered = attempt(sources, drained, added, keepRoom, true);
        return worth(steered.stranded()) < worth(bySize.stranded()) ? steered : bySize;
    }

    private static double worth(List<Pod> pods) {
        return pods.stream()
                .mapToDouble(pod -> Price.worth(pod.spec().requests()))
                .sum();
    }

    private record Evictee(Pod pod, PodFit fit, long cpuMillis, long memoryBytes) {}

    private static Evictee bestFor(List<Evictee> left, List<NodeInfo> nodes) {
        NodeInfo node = Collections.min(nodes, Comparator.comparingDouble(each -> fullness(each, 0, 0)));
        double cpu = (double) Math.max(1, node.allocatableCpuMillis());
        double memory = (double) Math.max(1, node.allocatableMemoryBytes());
        return left.stream()
                .filter(each -> each.fit().on(node) == null)
                .max(Comparator.comparingDouble(each -> CheapestMix.match(
                        (double) each.cpuMillis() / cpu,
                        (double) each.memoryBytes() / memory,
                        1 - (double) node.requestedCpuMillis() / cpu,
                        1 - (double) node.requestedMemoryBytes() / memory,
                        EVENNESS)))
                .orElse(left.getFirst());
    }

    /** The snapshot is left as it was. */
    private Trial attempt(List<Source> sources, int drained, List<NodeOffer> added, boolean keepRoom, boolean steered) {
        snapshot.fork();
        Set<String> going = sources.stream().map(source -> source.node().name()).collect(Collectors.toSet());
        List<NodeInfo> nodes = new ArrayList<>();
        added.forEach(offer -> nodes.add(offer.addTo(snapshot, nodes.size() + 1)));
        emptiestFirst.stream().filter(node -> !going.contains(node.name())).forEach(nodes::add);
        int likely = Math.min(nodes.size(), added.size() + EMPTIEST);
        List<Pod> stranded = new ArrayList<>();
        List<Pod> order = new ArrayList<>();
        List<Pod> later = new ArrayList<>(keepRoom ? toCome : List.of());
        Set<PodFit> withoutPlace = new HashSet<>();
        for (Source source : sources.subList(0, drained)) {
            NodeInfo emptied = snapshot.node(source.node().name()).orElseThrow();
            List<Evictee> left = new ArrayList<>();
            for (Pod pod : source.pods()) {
                Resources requests = pod.spec().requests();
                left.add(new Evictee(pod, snapshot.fit(pod), requests.cpuMillis(), requests.memoryBytes()));
            }
            while (!left.isEmpty()) {
                Evictee next = steered && likely > 0 ? bestFor(left, nodes.subList(0, likely)) : left.getFirst();
                left.removeIf(each -> each.pod().key().equals(next.pod().key()));
                Pod pod = next.pod();
                PodFit fit = next.fit();
                order.add(pod);
                NodeInfo best = withoutPlace.contains(fit) ? null : emptiest(next, nodes.subList(0, likely));
                if (best == null && !withoutPlace.contains(fit)) {
                    best = emptiest(next, nodes.subList(likely, nodes.size()));
                }
                snapshot.remove(pod, emptied);
                if (best == null) {
                    withoutPlace.add(fit);
                    stranded.add(pod);
                } else {
                    snapshot.place(pod, best);
                }
            }
            emptied.pods().stream().filter(pod -> keepRoom && !pod.bound()).forEach(later::add);
            snapshot.removeNode(emptied);
        }
        for (Pod pod : later) {
            PodFit fit = snapshot.fit(pod);
            nodes.stream()
                    .filter(node -> fit.on(node) == null)
                    .findFirst()
                    .ifPresentOrElse(node -> snapshot.place(pod, node), () -> stranded.add(pod));
        }
        snapshot.revert();
        return new Trial(order, stranded);
    }

    private static @Nullable NodeInfo emptiest(Evictee pod, List<NodeInfo> nodes) {
        NodeInfo best = null;
        double least = Double.MAX_VALUE;
        for (NodeInfo node : nodes) {
            double fullness = fullness(node, pod.cpuMillis(), pod.memoryBytes());
            if (fullness < least && pod.fit().on(node) == null) {
                best = node;
                least = fullness;
            }
        }
        return best;
    }

    private static double fullness(NodeInfo node, long moreCpu, long moreMemory) {
        return (double) (node.requestedCpuMillis() + moreCpu) / (double) Math.max(1, node.allocatableCpuMillis())
                + (double) (node.requestedMemoryBytes() + moreMemory)
                        / (double) Math.max(1, node.allocatableMemoryBytes());
    }
}
