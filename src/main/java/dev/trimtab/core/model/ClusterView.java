package dev.trimtab.core.model;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.MapMaker;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What policies know of the cluster. Informers, the simulator or a test fill its tables; policies only read. It may
 * change between two reads, so a policy that needs one picture reads each list once.
 */
public final class ClusterView {
    /** Owner chains are two or three long; a longer one is a cycle. */
    private static final int LONGEST_OWNER_CHAIN = 8;

    private final LabelSets labelSets = new LabelSets();
    private final Table<Pod> pods = new Table<>();
    private final Table<Unreadable> unreadablePods = new Table<>();
    private final Table<Node> nodes = new Table<>();
    private final Table<Namespace> namespaces = new Table<>();
    private final Table<PodDisruptionBudget> budgets = new Table<>();
    private final Table<LimitRange> limitRanges = new Table<>();
    private final Table<Quota> quotas = new Table<>();
    private final Devices devices = new Devices();
    private final Map<WorkloadKind, Table<Workload>> workloads = new EnumMap<>(WorkloadKind.class);

    private final Table<Pod>.Index<String> podsByNode = pods.index(Pod::nodeName);
    private final Table<Pod>.Index<String> surgingByNamespace =
            pods.index(pod -> pod.surging() ? pod.key().namespace() : null);
    private final Table<Pod>.Index<Boolean> troubled =
            pods.index(pod -> pod.status().resizingOrOutOfMemory() ? true : null);
    private final Table<Unreadable>.Index<String> unreadableByNode = unreadablePods.index(Unreadable::node);
    private final Table<Pod>.Index<Ref.Id> podsByOwner = pods.index(pod -> ownerId(pod.owner()));
    private final Table<Pod>.Index<LabelSets.Labelled> podsByLabels =
            pods.index(pod -> new LabelSets.Labelled(pod.key().namespace(), pod.labels()), labelSets::update);
    private final Table<PodDisruptionBudget>.Index<String> budgetsByNamespace =
            budgets.index(budget -> budget.key().namespace());
    private final Table<LimitRange>.Index<String> limitRangesByNamespace =
            limitRanges.index(range -> range.key().namespace());
    private final Table<Quota>.Index<String> quotasByNamespace =
            quotas.index(quota -> quota.key().namespace());
    private final List<Table<Workload>.Index<Ref.Id>> workloadsByOwner = new ArrayList<>();

    /** By identity: a node has the same list until one of its pods changes. */
    private final Map<List<Pod>, NodeLoad> loads = new MapMaker().weakKeys().makeMap();

    private volatile Usage usage = Usage.NOT_YET;

    public ClusterView() {
        for (WorkloadKind kind : WorkloadKind.values()) {
            Table<Workload> table = new Table<>();
            workloads.put(kind, table);
            workloadsByOwner.add(table.index(workload -> ownerId(workload.owner())));
        }
    }

    public Table<Pod> pods() {
        return pods;
    }

    /** The pods that exist, and that {@link #pods} lacks. */
    public Table<Unreadable> unreadablePods() {
        return unreadablePods;
    }

    public Table<Node> nodes() {
        return nodes;
    }

    public Table<Namespace> namespaces() {
        return namespaces;
    }

    public Table<PodDisruptionBudget> budgets() {
        return budgets;
    }

    public Table<LimitRange> limitRanges() {
        return limitRanges;
    }

    public Table<Quota> quotas() {
        return quotas;
    }

    public Table<Workload> workloads(WorkloadKind kind) {
        return requireNonNull(workloads.get(kind));
    }

    public Devices devices() {
        return devices;
    }

    public Usage usage() {
        return usage;
    }

    public void usage(Usage latest) {
        usage = latest;
    }

    public Optional<Node> node(String name) {
        return nodes.get(Key.clusterWide(name));
    }

    /** Empty for a kind that is not built in. */
    public Optional<Workload> workload(Ref.Id id) {
        return WorkloadKind.named(id.kind()).flatMap(kind -> workloads(kind).get(id.key()));
    }

    public List<Pod> podsOn(String nodeName) {
        return podsByNode.get(nodeName);
    }

    /** The load of what {@link #podsOn} has returned. It is worked out once for each change. */
    public NodeLoad loadOf(List<Pod> podsOfNode) {
        return loads.computeIfAbsent(podsOfNode, NodeLoad::of);
    }

    /** A pod of the node that could not be read, so that nobody knows how full the node is. */
    public Optional<Unreadable> unreadablePodOn(String nodeName) {
        return unreadableByNode.get(nodeName).stream()
                .min(Comparator.comparing(pod -> pod.object().key()));
    }

    /** A pod's latest sample, unless that is more than its node has, and so a fault of the kubelet's. */
    public Optional<PodUsage> plausibleUsage(Pod pod) {
        return plausibleUsage(pod, node(pod.nodeName()).orElse(null));
    }

    /** The same, for a caller that has the pod's node at hand. */
    public Optional<PodUsage> plausibleUsage(Pod pod, @Nullable Node node) {
        PodUsage sample = usage.pods().get(pod.key());
        return sample != null && (node == null || sample.within(node)) ? Optional.of(sample) : Optional.empty();
    }

    public Set<String> namespacesWithSurge() {
        return surgingByNamespace.values();
    }

    public List<Pod> surgingIn(String namespace) {
        return surgingByNamespace.get(namespace);
    }

    /** Those that are being resized, or whose container was last killed for lack of memory. */
    public List<Pod> troubledPods() {
        return troubled.get(true);
    }

    public List<Pod> unboundPods() {
        return podsByNode.get("");
    }

    /** The pods whose direct controller this is. */
    public List<Pod> podsControlledBy(Ref.Id controller) {
        return podsByOwner.get(controller);
    }

    /** The pods below an owner, also through built-in workloads that it owns. Costs only their number. */
    public List<Pod> podsOf(Ref.Id owner) {
        List<Pod> found = new ArrayList<>();
        collectPods(owner, new HashSet<>(), found, LONGEST_OWNER_CHAIN);
        return found;
    }

    /** Tests the label sets that have the selector's rarest label, or all of them if it asks for no label's value. */
    public List<Pod> podsMatching(String namespace, Selector selector) {
        List<Pod> found = new ArrayList<>();
        for (LabelSets.Labelled group :
                labelSets.candidates(namespace, selector).orElseGet(podsByLabels::values)) {
            if (group.namespace().equals(namespace) && selector.matches(group.labels())) {
                found.addAll(podsByLabels.get(group));
            }
        }
        return found;
    }

    /** A pod's controller, that one's controller and so on, as far as the view knows them. */
    public List<Ref> ownersOf(Pod pod) {
        List<Ref> chain = new ArrayList<>(2);
        Ref owner = pod.owner();
        while (owner != null && chain.size() < LONGEST_OWNER_CHAIN) {
            chain.add(owner);
            owner = workload(owner.id()).map(Workload::owner).orElse(null);
        }
        return chain;
    }

    /** The topmost of a pod's owners that is built in, or else its direct owner. */
    public Optional<Ref> workloadOf(Pod pod) {
        return ownersOf(pod).reversed().stream()
                .filter(owner -> workload(owner.id()).isPresent())
                .findFirst()
                .or(() -> Optional.ofNullable(pod.owner()));
    }

    public List<PodDisruptionBudget> budgetsIn(String namespace) {
        return budgetsByNamespace.get(namespace);
    }

    public List<LimitRange> limitRangesIn(String namespace) {
        return limitRangesByNamespace.get(namespace);
    }

    public List<Quota> quotasIn(String namespace) {
        return quotasByNamespace.get(namespace);
    }

    private void collectPods(Ref.Id owner, Set<Ref.Id> visited, List<Pod> found, int levels) {
        if (levels > 0 && visited.add(owner)) {
            found.addAll(podsByOwner.get(owner));
            workloadsByOwner.forEach(index ->
                    index.get(owner).forEach(child -> collectPods(child.ref().id(), visited, found, levels - 1)));
        }
    }

    private static Ref.@Nullable Id ownerId(@Nullable Ref owner) {
        return owner == null ? null : owner.id();
    }
}
