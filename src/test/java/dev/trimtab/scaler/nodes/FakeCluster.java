package dev.trimtab.scaler.nodes;

import com.google.common.collect.Sets;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodDisruptionBudget;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.Selector;
import dev.trimtab.core.model.Table;
import dev.trimtab.core.model.Taint;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Nodes;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.testing.Builders;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** An API server, scheduler and ReplicaSet controller in memory, with a cache that can fall behind. Nodes have 4 cores. */
public final class FakeCluster {
    public static final String CA = "cluster-autoscaler.kubernetes.io/";

    /** An eviction that was granted. */
    public record Eviction(Pod pod, Duration grace, Instant time) {}

    public final ClusterView truth = new ClusterView();
    public final ClusterView view = new ClusterView();
    public final List<Eviction> evictions = new ArrayList<>();

    /** While set, the view shows no change. */
    public boolean frozen;

    /** A rule of the scheduler's that the scaler does not know. */
    public BiPredicate<Pod, Node> refuses = (_, _) -> false;

    /** The pods whose eviction an admission webhook denies. */
    public Predicate<Pod> guarded = _ -> false;

    public Duration stopTime = Duration.ofSeconds(5);

    /** By label {@code app}, how many of its pods a budget lets be missing. */
    private final Map<String, Integer> budgets = new TreeMap<>();

    private final Supplier<Instant> clock;
    private int serial;

    FakeCluster(Supplier<Instant> clock) {
        this.clock = clock;
    }

    static Node blankNode(String name, String providerId, Instant created) {
        return Builders.newNode(
                name,
                "metadata: {uid: uid-%s, creationTimestamp: '%s'}".formatted(name, created),
                "spec: {providerID: '" + providerId + "'}",
                "status: {conditions: [{type: Ready, status: 'True', lastTransitionTime: '" + created + "'}]}");
    }

    /** A template with so many cores. */
    public static Node sized(String cpu) {
        return Builders.newNode("template", Builders.capacity("cpu: " + cpu));
    }

    public Node node(String name) {
        return truth.node(name).orElseThrow();
    }

    public void put(Node node) {
        truth.nodes().put(node.ref().key(), node);
    }

    /** Overlays a Node with the parts that this YAML has: labels, annotations, taints, cordon, size or conditions. */
    public void change(String name, String yaml) {
        Node old = node(name);
        Node given = Nodes.read(Json.documents(yaml).getFirst());
        put(new Node(
                name,
                old.uid(),
                old.created(),
                null,
                joined(old.labels(), given.labels()),
                joined(old.annotations(), given.annotations()),
                yaml.contains("providerID") ? given.providerId() : old.providerId(),
                yaml.contains("unschedulable") ? given.cordoned() : old.cordoned(),
                yaml.contains("taints") ? given.taints() : old.taints(),
                old.capacity().overriddenBy(given.capacity()),
                old.allocatable().overriddenBy(given.allocatable()),
                joined(old.conditions(), given.conditions())));
    }

    public void setReady(String name, boolean ready) {
        change(name, "{status: {conditions: [{type: Ready, status: '" + (ready ? "True" : "False") + "'}]}}");
    }

    public void removeNode(String name) {
        truth.nodes().put(Key.clusterWide(name), null);
        truth.podsOn(name).forEach(pod -> truth.pods().put(pod.key(), null));
    }

    /** Creates or changes a ReplicaSet. The extra YAML is of its pods' spec, such as {@code priority: 5}. */
    public void deploy(String app, int replicas, String cpu, String... extra) {
        String spec = "containers: [{name: main, resources: {requests: {cpu: %s}}}], %s"
                .formatted(cpu, String.join(", ", extra));
        Views.put(
                truth,
                Json.documents(Builders.workload("ReplicaSet", app, replicas, spec))
                        .getFirst());
    }

    /** A ReplicaSet with one pod on each of these nodes. */
    public void run(String app, String cpu, String... nodes) {
        deploy(app, nodes.length, cpu);
        Arrays.stream(nodes).forEach(node -> bind(app, node));
    }

    /** One more pod of a ReplicaSet, put on a node behind the scheduler's back. */
    public Pod bind(String app, String node) {
        Pod pod = truth.workloads(WorkloadKind.REPLICA_SET)
                .get(new Key("default", app))
                .orElseThrow()
                .newPod(app + "-" + ++serial, clock.get());
        return store(running(pod, node));
    }

    /** A pod that no controller here looks after. Both parts are YAML inside braces. */
    public Pod pod(String name, String node, String metadata, String spec) {
        return store(Builders.newPod(
                name,
                "metadata: {creationTimestamp: '%s', %s}".formatted(clock.get(), metadata),
                "status: {phase: Running}",
                "spec: {nodeName: %s, containers: [{name: main}], %s}".formatted(node, spec)));
    }

    public void budget(String app, int maxUnavailable) {
        budgets.put(app, maxUnavailable);
    }

    public void terminate(Pod pod, Duration after) {
        store(new Pod(
                pod.key(),
                pod.uid(),
                pod.created(),
                clock.get().plus(after),
                pod.labels(),
                pod.annotations(),
                pod.owner(),
                pod.nodeName(),
                pod.spec(),
                pod.status()));
    }

    Optional<String> refusalToEvict(Pod pod) {
        if (guarded.test(pod)) {
            return Optional.of("an admission webhook denied the request");
        }
        return allowed(pod.labels().getOrDefault("app", "")) < 1
                ? Optional.of("Cannot evict pod as it would violate the pod's disruption budget")
                : Optional.empty();
    }

    Optional<String> evict(Pod given, Duration grace) {
        Pod pod = truth.pods()
                .get(given.key())
                .filter(found -> !found.terminating())
                .orElse(null);
        if (pod != null) {
            Optional<String> refusal = refusalToEvict(pod);
            if (refusal.isPresent()) {
                return refusal;
            }
            evictions.add(new Eviction(pod, grace, clock.get()));
            terminate(pod, stopTime);
        }
        return Optional.empty();
    }

    public void tick() {
        for (Pod pod : truth.pods().all()) {
            Instant end = pod.deletion();
            if (end != null
                    && !end.isAfter(clock.get())
                    && truth.node(pod.nodeName()).map(node -> node.has("Ready")).orElse(true)) {
                truth.pods().put(pod.key(), null);
            }
        }
        sorted(truth.workloads(WorkloadKind.REPLICA_SET).all(), set -> set.ref().key())
                .forEach(this::reconcile);
        sorted(truth.unboundPods(), Pod::key).forEach(this::schedule);
        budgets.keySet().forEach(app -> {
            Key key = new Key("default", app);
            truth.budgets()
                    .put(key, new PodDisruptionBudget(key, Selector.parse("app=" + app), allowed(app), 0, false));
        });
        if (!frozen) {
            sync();
        }
    }

    void sync() {
        copy(truth.nodes(), view.nodes());
        copy(truth.pods(), view.pods());
        copy(truth.budgets(), view.budgets());
        Arrays.stream(WorkloadKind.values()).forEach(kind -> copy(truth.workloads(kind), view.workloads(kind)));
    }

    private int allowed(String app) {
        Workload set = truth.workloads(WorkloadKind.REPLICA_SET)
                .get(new Key("default", app))
                .orElse(null);
        Integer most = budgets.get(app);
        return most == null || set == null
                ? Integer.MAX_VALUE
                : Math.max(
                        0,
                        most
                                - set.replicas()
                                + (int) live(set).stream().filter(Pod::bound).count());
    }

    private List<Pod> live(Workload set) {
        return sorted(truth.podsControlledBy(set.ref().id()), Pod::key).stream()
                .filter(pod -> !pod.terminating())
                .toList();
    }

    private void reconcile(Workload set) {
        List<Pod> live = live(set);
        live.stream().skip(set.replicas()).forEach(pod -> terminate(pod, Duration.ZERO));
        for (int count = live.size(); count < set.replicas(); count++) {
            store(set.newPod(set.ref().key().name() + "-" + ++serial, clock.get()));
        }
    }

    private void schedule(Pod pod) {
        if (pod.terminating()) {
            return;
        }
        Condition refused = new Condition("False", "Unschedulable", "", pod.created());
        store(sorted(truth.nodes().all(), node -> node.ref().key()).stream()
                .filter(node -> node.has("Ready") && !refuses.test(pod, node))
                .filter(node -> !node.cordoned()
                        || pod.spec()
                                .placement()
                                .tolerates(new Taint("node.kubernetes.io/unschedulable", "", Taint.NO_SCHEDULE)))
                .filter(node -> node.taints().stream().noneMatch(pod.spec().placement()::keptOffBy))
                .filter(node -> requested(node) + pod.requests().cpuMillis()
                        <= node.allocatable().cpuMillis())
                .min(Comparator.comparingInt(node -> node.taints().size()))
                .map(node -> running(pod, node.name()))
                .orElse(pod.withStatus(
                        new PodStatus(PodStatus.Phase.PENDING, null, null, refused, null, null, "", List.of()))));
    }

    private long requested(Node node) {
        return truth.podsOn(node.name()).stream()
                .mapToLong(pod -> pod.requests().cpuMillis())
                .sum();
    }

    private Pod running(Pod pod, String node) {
        return pod.onNode(node).withStatus(Builders.running(clock.get(), true, clock.get()));
    }

    private Pod store(Pod pod) {
        truth.pods().put(pod.key(), pod);
        return pod;
    }

    private static <T> List<T> sorted(List<T> items, Function<T, Key> key) {
        return items.stream().sorted(Comparator.comparing(key)).toList();
    }

    private static <T> void copy(Table<T> from, Table<T> to) {
        Sets.union(from.keys(), to.keys()).stream()
                .filter(key -> !from.get(key).equals(to.get(key)))
                .forEach(key -> to.put(key, from.get(key).orElse(null)));
    }

    private static <T> Map<String, T> joined(Map<String, T> old, Map<String, T> given) {
        Map<String, T> all = new HashMap<>(old);
        all.putAll(given);
        return all;
    }
}
