package dev.trimtab.tools.report.advice;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.trimtab.core.cost.CheapestMix;
import dev.trimtab.core.cost.Price;
import dev.trimtab.core.cost.PricedNode;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.core.scheduling.NodeInfo;
import dev.trimtab.core.scheduling.Snapshot;
import dev.trimtab.scaler.nodes.drain.DrainRules;
import dev.trimtab.scaler.nodes.scaledown.Relocation;
import dev.trimtab.scaler.nodes.scaleup.NodeOffer;
import dev.trimtab.scaler.nodes.scaleup.NodeTemplate;
import dev.trimtab.tools.report.read.ClusterReading;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Moves the resized pods between nodes under the scheduler's rules, to see which nodes would remain. For one thread. */
public final class Repacking {
    /** So many nodes are offered for replacement together, in one round after another. */
    private static final List<Integer> TOGETHER = List.of(64, 16, 4, 2, 1);

    /** A smaller saving is not worth the evictions. */
    private static final double LEAST_SAVING = 0.03;

    /** For an hour. */
    public record Fleet(int nodes, double price) {}

    private record Offer(NodeKind kind, NodeTemplate template) {}

    private record Member(NodeKind kind, Price price) {
        String group() {
            return kind.sample().group();
        }
    }

    private final DrainRules rules;
    private final Snapshot snapshot;
    private final List<Offer> offers = new ArrayList<>();
    private final Map<String, Member> members = new HashMap<>();
    private final Multiset<String> groupSizes = HashMultiset.create();
    private final Map<String, String> kept = new HashMap<>();
    private final List<Pod> withoutNode;
    private int added;

    /** Pods that wait now, or that have outgrown their nodes, are given room first. */
    public Repacking(
            ClusterReading cluster,
            Map<String, PricedNode> nodes,
            List<NodeKind> kinds,
            List<WorkloadAdvice> advice,
            DrainRules.Config config) {
        KeptNodes keptNodes = KeptNodes.in(cluster, config);
        rules = keptNodes.rules();
        snapshot = Snapshot.ofEmptyNodes(
                cluster.view(), cluster.storage(), cluster.view().nodes().all());
        for (NodeKind kind : kinds) {
            for (String name : kind.nodes()) {
                PricedNode node = requireNonNull(nodes.get(name));
                join(name, new Member(kind, node.price()));
                keptNodes.why(node.node(), kind).ifPresent(why -> kept.put(name, why));
            }
        }
        List<Pod> waiting = settle(cluster.view(), advice);
        kinds.stream()
                .filter(kind -> !kind.fixed())
                .forEach(kind -> offers.add(new Offer(kind, template(kind, cluster))));
        List<Pod> stranded = placeOnOthers(waiting, Set.of());
        Map<String, Member> bought = new HashMap<>();
        // Pods that spread may get only a few nodes from each mix.
        for (int before = Integer.MAX_VALUE; !stranded.isEmpty() && stranded.size() < before; bought.clear()) {
            before = stranded.size();
            stranded = placeOnNew(stranded, Set.of(), Double.MAX_VALUE, bought);
            bought.forEach(this::join);
        }
        withoutNode = stranded;
    }

    public List<Pod> podsWithoutNode() {
        return withoutNode;
    }

    /** Removes every node whose pods fit on the others. */
    public Fleet removeNodes() {
        for (int before = Integer.MAX_VALUE; members.size() < before; ) {
            before = members.size();
            mostWastefulFirst().forEach(node -> replace(List.of(node), false));
        }
        return fleet();
    }

    /** Also replaces nodes by cheaper ones, of the kinds that the cluster has or its groups could add. */
    public Fleet chooseCheapest() {
        for (int together : TOGETHER) {
            Lists.partition(mostWastefulFirst(), together).forEach(nodes -> replace(nodes, true));
        }
        return removeNodes();
    }

    public List<SavingsReport.RemainingNode> remaining() {
        return snapshot.nodes().stream()
                .map(node -> new SavingsReport.RemainingNode(
                        node.name(),
                        member(node).group(),
                        node.template(),
                        SavingsReport.monthly(member(node).price().perHour()),
                        keptBy(node)))
                .toList();
    }

    /** Puts each pod on its node, and returns those that have none or no longer fit theirs. */
    private List<Pod> settle(ClusterView view, List<WorkloadAdvice> advice) {
        Map<Key, Pod> pods = view.pods().all().stream()
                .filter(Pod::live)
                .collect(Collectors.toMap(Pod::key, pod -> pod, (one, _) -> one, TreeMap::new));
        advice.forEach(each -> each.history().workload().pods().forEach(pod -> pods.remove(pod.key())));
        advice.forEach(each -> each.podsAfter().forEach(pod -> pods.put(pod.key(), pod)));
        List<Pod> waiting = new ArrayList<>();
        pods.values().stream()
                .filter(pod -> !rules.expendable(pod) || DrainRules.daemon(pod))
                .sorted(Comparator.comparing(rules::needsPlace))
                .forEach(pod -> {
                    NodeInfo node = snapshot.node(pod.nodeName()).orElse(null);
                    if (node != null && (!rules.needsPlace(pod) || hasRoom(node, pod.requests()))) {
                        snapshot.place(pod, node);
                    } else if (rules.needsPlace(pod)) {
                        waiting.add(Relocation.replacement(pod, Pod::spec));
                    }
                });
        return waiting;
    }

    private static boolean hasRoom(NodeInfo node, Resources requests) {
        return node.requestedCpuMillis() + requests.cpuMillis() <= node.allocatableCpuMillis()
                && node.requestedMemoryBytes() + requests.memoryBytes() <= node.allocatableMemoryBytes();
    }

    private NodeTemplate template(NodeKind kind, ClusterReading cluster) {
        Node node = kind.fresh();
        List<Pod> daemons = kind.nodes().isEmpty()
                ? cluster.view().workloads(WorkloadKind.DAEMON_SET).all().stream()
                        .map(set -> set.newPod(set.ref().key().name(), cluster.time()))
                        .filter(pod -> pod.spec().placement().selects(node.name(), node.labels())
                                && node.taints().stream().noneMatch(pod.spec().placement()::keptOffBy))
                        .toList()
                : snapshot.node(node.name()).orElseThrow().pods().stream()
                        .filter(pod -> DrainRules.daemon(pod) || pod.mirror())
                        .toList();
        return new NodeTemplate(
                node,
                daemons,
                cluster.storage().limitsOf(node.name()),
                cluster.view().devices().of(node.name()));
    }

    /** By the price of what each holds. */
    private List<NodeInfo> mostWastefulFirst() {
        return snapshot.nodes().stream()
                .filter(node -> !kept.containsKey(node.name()))
                .sorted(Comparator.comparingDouble(
                        node -> Price.worth(node.requestedCpuMillis(), node.requestedMemoryBytes())
                                / member(node).price().perHour()))
                .toList();
    }

    /** As in a drain, the emptied nodes are still there while their pods are placed, so a spread over zones keeps its zones. */
    private void replace(List<NodeInfo> going, boolean buying) {
        Set<String> names = going.stream().map(NodeInfo::name).collect(Collectors.toSet());
        double ceiling = (1 - LEAST_SAVING)
                * going.stream()
                        .mapToDouble(node -> member(node).price().perHour())
                        .sum();
        Map<String, Member> bought = new HashMap<>();
        snapshot.fork();
        List<Pod> stranded = placeOnOthers(
                going.stream().flatMap(node -> evict(node).stream()).toList(), names);
        if (buying && !stranded.isEmpty()) {
            stranded = placeOnNew(stranded, names, ceiling, bought);
        }
        Multiset<String> sizes = HashMultiset.create(groupSizes);
        going.forEach(node -> sizes.remove(member(node).group()));
        bought.values().forEach(member -> sizes.add(member.group()));
        if (stranded.isEmpty()
                && !sizes.isEmpty()
                && bought.values().stream()
                                .mapToDouble(member -> member.price().perHour())
                                .sum()
                        <= ceiling
                && going.stream()
                        .map(this::member)
                        .allMatch(member ->
                                sizes.count(member.group()) >= member.kind().groupMin())
                && bought.values().stream()
                        .allMatch(member ->
                                sizes.count(member.group()) <= member.kind().groupMax())) {
            going.forEach(snapshot::removeNode);
            snapshot.commit();
            names.forEach(name ->
                    groupSizes.remove(requireNonNull(members.remove(name)).group()));
            bought.forEach(this::join);
        } else {
            snapshot.revert();
        }
    }

    private List<Pod> evict(NodeInfo node) {
        List<Pod> moving = node.pods().stream().filter(rules::needsPlace).toList();
        moving.forEach(pod -> snapshot.remove(pod, node));
        return moving.stream()
                .map(pod -> Relocation.replacement(pod, Pod::spec))
                .toList();
    }

    /** The largest first. Returns those that find no node. */
    private List<Pod> placeOnOthers(List<Pod> pods, Set<String> going) {
        List<Pod> stranded = new ArrayList<>();
        for (List<Pod> alike : snapshot.classes(pods).stream()
                .sorted(Comparator.comparingDouble(
                        each -> -Price.worthWithGpus(each.getFirst().requests())))
                .toList()) {
            int before = stranded.size();
            for (Pod pod : alike) {
                Optional<NodeInfo> place =
                        stranded.size() > before ? Optional.empty() : snapshot.findPlace(pod, receiving(going));
                place.ifPresentOrElse(node -> snapshot.place(pod, node), () -> stranded.add(pod));
            }
        }
        return stranded;
    }

    /** Adds the nodes to the snapshot and to {@code bought}, and returns the pods that are left. */
    private List<Pod> placeOnNew(List<Pod> pods, Set<String> going, double ceiling, Map<String, Member> bought) {
        List<NodeOffer> available = offers.stream()
                .map(offer -> new NodeOffer(
                        offer.kind().sample().group(),
                        offer.template(),
                        offer.kind().sample().price(),
                        Math.max(
                                0,
                                offer.kind().groupMax()
                                        - groupSizes.count(offer.kind().sample().group())),
                        0))
                .toList();
        List<ArrayDeque<Pod>> classes =
                snapshot.classes(pods).stream().map(ArrayDeque::new).toList();
        for (CheapestMix.Filled filled : NodeOffer.cheapestMix(available, classes, 1, ceiling, snapshot)) {
            NodeInfo node = available.get(filled.type()).addTo(snapshot, ++added);
            int daemons = node.pods().size();
            for (int each = 0; each < classes.size(); each++) {
                for (int count = filled.pods().get(each);
                        count > 0 && snapshot.fit(classes.get(each).getFirst()).on(node) == null;
                        count--) {
                    snapshot.place(classes.get(each).removeFirst(), node);
                }
            }
            if (node.pods().size() == daemons) {
                snapshot.removeNode(node);
            } else {
                bought.put(
                        node.name(),
                        new Member(
                                offers.get(filled.type()).kind(),
                                available.get(filled.type()).price()));
            }
        }
        return placeOnOthers(classes.stream().flatMap(ArrayDeque::stream).toList(), going);
    }

    private String keptBy(NodeInfo node) {
        if (kept.containsKey(node.name())) {
            return requireNonNull(kept.get(node.name()));
        }
        Member member = member(node);
        if (groupSizes.count(member.group()) <= member.kind().groupMin()) {
            return "its group is at its minimum of " + member.kind().groupMin();
        }
        snapshot.fork();
        Set<String> going = Set.of(node.name());
        String why = placeOnOthers(evict(node), going).stream()
                .findFirst()
                .map(pod -> "pod " + pod.key() + " fits no other node: " + snapshot.whyNoPlace(pod, receiving(going)))
                .orElse("it is the last node");
        snapshot.revert();
        return why;
    }

    private static Predicate<NodeInfo> receiving(Set<String> going) {
        return node ->
                !going.contains(node.name()) && (node.template() || node.node().has("Ready"));
    }

    private void join(String name, Member member) {
        members.put(name, member);
        groupSizes.add(member.group());
    }

    private Member member(NodeInfo node) {
        return requireNonNull(members.get(node.name()));
    }

    private Fleet fleet() {
        return new Fleet(
                members.size(),
                members.values().stream()
                        .mapToDouble(member -> member.price().perHour())
                        .sum());
    }
}
