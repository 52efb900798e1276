package dev.trimtab.core.scheduling;

import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Device;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Namespace;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.NodeLoad;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.scheduling.storage.Csi;
import dev.trimtab.core.scheduling.storage.Storage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The nodes and their pods at one moment, on which placements can be tried. Changes made after {@link #fork} are kept
 * by {@link #commit} or undone by {@link #revert}; forks nest. For one thread.
 *
 * <p>A node's ordinary pods begin as the sum that the view keeps of them. They are listed only once one is removed or a
 * rule counts pods by their labels, so most snapshots cost as much as the nodes, and not as much as the pods.
 */
public final class Snapshot {
    private final Storage storage;
    private final ResourceIndex resources = new ResourceIndex();
    private final UndoLog undo = new UndoLog();

    /** Removed nodes keep their position, so that a revert restores the order. */
    private final List<NodeInfo> nodes = new ArrayList<>();

    private final Map<String, NodeInfo> byName = new HashMap<>();
    private final PodIndex index;
    private final PodProfiles profiles;
    private final VolumeClaims claims;
    private final DeviceClaims devices;
    private final Filters rules;
    private final NextFit nextFit = new NextFit(nodes);

    private Function<Pod, Map<String, String>> refusals = _ -> Map.of();
    private Function<NodeInfo, String> groups = _ -> "";

    private Snapshot(ClusterView view, Storage storage) {
        this.storage = storage;
        index = new PodIndex(
                nodes,
                name -> view.namespaces()
                        .get(Key.clusterWide(name))
                        .map(Namespace::labels)
                        .orElse(Map.of()));
        profiles = new PodProfiles(resources, index);
        claims = new VolumeClaims(storage);
        devices = new DeviceClaims(view.devices());
        rules = new Filters(index, claims, devices);
    }

    /** Every node, in the order of their names, with its pods that have not finished. */
    public static Snapshot of(ClusterView view, Storage storage) {
        return downToPriority(view, storage, view.nodes().all(), Integer.MIN_VALUE);
    }

    /** These nodes, with those of their unfinished pods that have at least this priority. */
    public static Snapshot downToPriority(ClusterView view, Storage storage, Collection<Node> nodes, int lowest) {
        Snapshot snapshot = ofEmptyNodes(view, storage, nodes);
        for (NodeInfo node : snapshot.nodes) {
            List<Pod> pods = view.podsOn(node.name());
            NodeLoad load = view.loadOf(pods);
            if (load.lowestPriority() >= lowest) {
                snapshot.placeAsSum(pods, load, node);
            } else {
                snapshot.placeEach(pods, pod -> pod.spec().priority() >= lowest, node);
            }
        }
        return snapshot;
    }

    public static Snapshot ofEmptyNodes(ClusterView view, Storage storage, Collection<Node> nodes) {
        Snapshot snapshot = new Snapshot(view, storage);
        nodes.stream()
                .sorted(Comparator.comparing(Node::name))
                .forEach(node -> snapshot.add(node, false, storage.limitsOf(node.name()), List.of()));
        return snapshot;
    }

    /** These nodes, which the caller may have altered, with those of their unfinished pods that take room. */
    public static Snapshot of(ClusterView view, Storage storage, Collection<Node> nodes, Predicate<Pod> takesRoom) {
        Snapshot snapshot = ofEmptyNodes(view, storage, nodes);
        for (NodeInfo node : snapshot.nodes) {
            List<Pod> pods = view.podsOn(node.name());
            if (pods.stream().allMatch(takesRoom)) {
                snapshot.placeAsSum(pods, view.loadOf(pods), node);
            } else {
                snapshot.placeEach(pods, takesRoom, node);
            }
        }
        return snapshot;
    }

    public Storage storage() {
        return storage;
    }

    /** A copy: real nodes first, then added ones in the order of their adding. */
    public List<NodeInfo> nodes() {
        return nodes.stream().filter(NodeInfo::present).toList();
    }

    public Optional<NodeInfo> node(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** The rules for a pod that is on no node of the snapshot. Remove a pod before asking where else it fits. */
    public PodFit fit(Pod pod) {
        PodFit fit = rules.of(pod, profiles.of(pod));
        Map<String, String> byGroup = refusals.apply(pod);
        return byGroup.isEmpty()
                ? fit
                : fit.and(node -> Optional.ofNullable(byGroup.get(groups.apply(node)))
                        .map(why -> new FitError(FilterName.LEARNT, why))
                        .orElse(null));
    }

    /** Adds what is known beyond the rules: for a pod, the groups of nodes that refuse it, each with its reason. */
    public void refuseAlso(Function<Pod, Map<String, String>> refusalsByGroup, Function<NodeInfo, String> groupOfNode) {
        refusals = refusalsByGroup;
        groups = groupOfNode;
    }

    /** The pods in classes, such that the {@link #fit} of one member holds for all. Order is kept. */
    public Collection<List<Pod>> classes(Collection<Pod> pods) {
        return PodEquivalence.classes(pods, profiles, rules).stream()
                .flatMap(alike -> alike.stream()
                        .collect(Collectors.groupingBy(refusals, LinkedHashMap::new, Collectors.toList()))
                        .values()
                        .stream())
                .toList();
    }

    /** An allowed node that the pod fits. Successive calls fill nodes one after another, beginning with the last. */
    public Optional<NodeInfo> findPlace(Pod pod, Predicate<NodeInfo> allowed) {
        return Optional.ofNullable(nextFit.find(fit(pod), allowed));
    }

    /** Why no allowed node takes the pod, commonest cause first: {@code Insufficient cpu (3 nodes), ...}. */
    public String whyNoPlace(Pod pod, Predicate<NodeInfo> allowed) {
        PodFit fit = fit(pod);
        Map<FitError, Integer> counts = new LinkedHashMap<>();
        for (NodeInfo node : nodes) {
            FitError fitError = node.present() && allowed.test(node) ? fit.on(node) : null;
            if (fitError != null) {
                counts.merge(fitError, 1, Integer::sum);
            }
        }
        return counts.isEmpty()
                ? "there is no other node"
                : counts.entrySet().stream()
                        .sorted(Map.Entry.<FitError, Integer>comparingByValue().reversed())
                        .map(cause -> cause.getKey() + " (" + cause.getValue()
                                + (cause.getValue() == 1 ? " node)" : " nodes)"))
                        .collect(Collectors.joining(", "));
    }

    /** Charges the pod to the node, whether it fits or not. */
    public void place(Pod pod, NodeInfo node) {
        PlacedPod placed = new PlacedPod(pod, profiles.of(pod), node);
        List<PlacedPod> stays = placed.profile().group().stays();
        stays.add(placed);
        arrive(placed, node.placedPods().size());
        if (undo.forked()) {
            undo.add(() -> {
                leave(placed, node.placedPods().lastIndexOf(placed));
                stays.remove(stays.lastIndexOf(placed));
            });
        }
    }

    /** Takes the pod of this name off the node. Returns false if it is not there. */
    public boolean remove(Pod pod, NodeInfo node) {
        node.listSummed();
        for (int position = node.placedPods().size() - 1; position >= 0; position--) {
            if (node.placedPods().get(position).pod().key().equals(pod.key())) {
                removeAt(position, node);
                return true;
            }
        }
        return false;
    }

    /** Adds a node that does not exist yet, with the pods that it will start with, and devices like these. Its name must be new. */
    public NodeInfo addNode(Node node, List<Pod> pods, Csi.NodeLimits attachLimits, List<Device> like) {
        NodeInfo info = add(
                node,
                true,
                attachLimits,
                like.stream().map(device -> device.copyOn(node.name())).toList());
        undo.add(() -> {
            setPresent(info, false);
            nodes.removeLast();
        });
        pods.forEach(pod -> place(pod, info));
        return info;
    }

    /** Removes a node with the pods on it. Read {@link NodeInfo#pods} first. */
    public void removeNode(NodeInfo node) {
        if (node.present()) {
            node.listSummed();
            while (!node.placedPods().isEmpty()) {
                removeAt(node.placedPods().size() - 1, node);
            }
            setPresent(node, false);
            undo.add(() -> setPresent(node, true));
        }
    }

    public void fork() {
        undo.fork();
    }

    public void commit() {
        undo.commit();
    }

    public void revert() {
        undo.revert();
    }

    private void placeAsSum(List<Pod> pods, NodeLoad load, NodeInfo node) {
        node.addSum(resources.amounts(load.summed()), () -> listSummed(pods, node));
        load.particular().forEach(pod -> place(pod, node));
    }

    private void placeEach(List<Pod> pods, Predicate<Pod> takesRoom, NodeInfo node) {
        for (Pod pod : pods) {
            if (takesRoom.test(pod) && !pod.finished()) {
                place(pod, node);
            }
        }
    }

    /** Nothing has counted pods by their labels yet, so these need only be known to their groups. */
    private List<PlacedPod> listSummed(List<Pod> pods, NodeInfo node) {
        List<PlacedPod> listed = new ArrayList<>(pods.size());
        for (Pod pod : pods) {
            if (NodeLoad.isSummed(pod)) {
                PlacedPod placed = new PlacedPod(pod, profiles.of(pod), node);
                placed.present(true);
                placed.profile().group().stays().add(placed);
                listed.add(placed);
            }
        }
        return listed;
    }

    private NodeInfo add(Node node, boolean template, Csi.NodeLimits attachLimits, List<Device> own) {
        if (byName.containsKey(node.name())) {
            throw new IllegalArgumentException("the snapshot already has a node " + node.name());
        }
        NodeInfo info = new NodeInfo(node, nodes.size(), template, attachLimits, own, resources);
        nodes.add(info);
        setPresent(info, true);
        return info;
    }

    private void setPresent(NodeInfo node, boolean present) {
        node.present(present);

        if (present) {
            byName.put(node.name(), node);
            index.add(node);
        } else {
            byName.remove(node.name());
            index.remove(node);
        }
    }

    private void removeAt(int position, NodeInfo node) {
        PlacedPod placed = node.placedPods().get(position);
        leave(placed, position);
        undo.add(() -> arrive(placed, position));
    }

    private void arrive(PlacedPod placed, int position) {
        placed.node().add(position, placed);
        placed.present(true);
        index.count(placed, 1);
        if (placed.profile().demand().claims()) {
            claims.arrive(placed);
        }
        if (placed.profile().demand().devices()) {
            devices.arrive(placed);
        }
    }

    private void leave(PlacedPod placed, int position) {
        placed.node().remove(position);
        placed.present(false);
        index.count(placed, -1);
        if (placed.profile().demand().claims()) {
            claims.leave(placed);
        }
        if (placed.profile().demand().devices()) {
            devices.leave(placed);
        }
    }
}
