package dev.trimtab.lab.bench.cluster.load;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.lab.bench.cluster.testbed.Testbed;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** N nodes and N Deployments, each with its pods and a VPA, and the changes that the benchmark makes to them. */
public final class Population {
    /** A pod is created, bound, started and deleted. */
    public static final int EVENTS_A_REPLACEMENT = 4;

    private static final String MERGE = "application/merge-patch+json";
    private static final Kind DEPLOYMENT = Kind.of(WorkloadKind.DEPLOYMENT);
    private static final Kind REPLICA_SET = Kind.of(WorkloadKind.REPLICA_SET);

    private final Testbed testbed;
    private final BenchUsage usage;
    private final BenchLayout layout;
    private final int size;
    private final NodeGroups groups;
    private final Map<Key, String> replicaSets = new ConcurrentHashMap<>();
    private final Queue<Key> pending = new ConcurrentLinkedQueue<>();
    private final AtomicInteger serials;

    public Population(Testbed testbed, BenchUsage usage) {
        this.testbed = testbed;
        this.usage = usage;
        this.layout = usage.layout();
        this.size = layout.workloads();
        this.groups = new NodeGroups(testbed, size);
        this.serials = new AtomicInteger(pods());
    }

    static Instant longAgo() {
        return Instant.now().minus(Duration.ofHours(1));
    }

    /** The number of nodes, which is also that of workloads. */
    public int size() {
        return size;
    }

    public BenchLayout layout() {
        return layout;
    }

    public int pods() {
        return size * Fixtures.PODS_A_WORKLOAD;
    }

    public BenchUsage usage() {
        return usage;
    }

    public void create() {
        groups.create();
        IntStream.range(1, layout.namespaces())
                .forEach(number -> testbed.create(
                        Kind.NAMESPACE, Kind.NAMESPACE.blank(Key.clusterWide(BenchLayout.namespace(number)))));
        Parallel.each(size, workload -> createWorkload(layout.key(workload)));
        Parallel.each(pods(), place -> {
            ObjectNode pod = newPod(place / Fixtures.PODS_A_WORKLOAD, place);
            pod.withObject("/spec").put("nodeName", nodeOf(place));
            testbed.create(Kind.POD, pod.set("status", Fixtures.running(place, longAgo())));
        });
    }

    /** Gives each workload a VPA with no history, and takes back what a program has ordered or registered. */
    public void reset() {
        Stream.of(Kind.MUTATING_WEBHOOKS, Kind.LEASE, Kind.VPA, Kind.VPA_CHECKPOINT)
                .forEach(this::deleteAll);
        list(Kind.CONFIG_MAP).stream()
                .map(Fields::key)
                .filter(key -> key.name().startsWith("trimtab-"))
                .forEach(key -> delete(Kind.CONFIG_MAP, key));
        removePending();
        Parallel.each(size, workload -> testbed.create(Kind.VPA, Fixtures.vpa(layout.key(workload))));
    }

    public ObjectNode newPod(int workload, int serial) {
        Key key = layout.key(workload);
        return Fixtures.pod(key, requireNonNull(replicaSets.get(key)), serial);
    }

    /** Replaces the pod in a place, as its ReplicaSet, the scheduler and a kubelet would. */
    public void replace(int place) {
        int workload = place / Fixtures.PODS_A_WORKLOAD;
        int serial = serials.getAndIncrement();
        ObjectNode pod = newPod(workload, serial);
        String path = Kind.POD.path(Fields.key(pod));
        testbed.create(Kind.POD, pod);
        testbed.bind(Fields.key(pod), nodeOf(place));
        testbed.kube()
                .send(
                        "PATCH",
                        path + "/status",
                        MERGE,
                        Json.object().set("status", Fixtures.running(serial, Instant.now())));
        delete(Kind.POD, Fixtures.podKey(layout.key(workload), usage.replace(place, serial)));
    }

    /** Adds a pod to a workload that has no VPA, and returns the moment just before it is marked unschedulable. */
    public Instant addPending(String name, String cpu) {
        Key workload = Fixtures.key(name);
        synchronized (this) {
            if (!replicaSets.containsKey(workload)) {
                createWorkload(workload);
            }
        }
        ObjectNode pod =
                Fixtures.largePod(workload, requireNonNull(replicaSets.get(workload)), serials.getAndIncrement(), cpu);
        testbed.create(Kind.POD, pod);
        pending.add(Fields.key(pod));
        Instant marked = Instant.now();
        testbed.kube()
                .send(
                        "PATCH",
                        Kind.POD.path(Fields.key(pod)) + "/status",
                        MERGE,
                        Json.object().set("status", Fixtures.unschedulable()));
        return marked;
    }

    /** A Deployment with no pods and no VPA. */
    public void addWorkload(String name) {
        testbed.create(DEPLOYMENT, Fixtures.deployment(Fixtures.key(name)));
    }

    public void removeWorkload(String name) {
        delete(DEPLOYMENT, Fixtures.key(name));
    }

    public void removePending() {
        Parallel.each(pending.size(), _ -> delete(Kind.POD, pending.remove()));
        groups.reset();
    }

    /** How many nodes have been ordered and not taken back. */
    public int nodesOrdered() {
        return list(Testbed.CLUSTER_API.deployment()).stream()
                        .mapToInt(group -> group.at("/spec/replicas").asInt())
                        .sum()
                - size;
    }

    public void resetReplicas(int workload) {
        setReplicas(testbed, DEPLOYMENT, layout.key(workload), Fixtures.PODS_A_WORKLOAD);
    }

    /** How many objects of a kind have something at this JSON pointer. */
    public long count(Kind kind, String pointer) {
        return list(kind).stream()
                .filter(object -> !object.at(pointer).isMissingNode())
                .count();
    }

    public void deleteAll(Kind kind) {
        List<Key> keys = list(kind).stream().map(Fields::key).toList();
        Parallel.each(keys.size(), at -> delete(kind, keys.get(at)));
    }

    static void setReplicas(Testbed testbed, Kind kind, Key key, int replicas) {
        ObjectNode patch = Json.object();
        patch.putObject("spec").put("replicas", replicas);
        testbed.kube().send("PATCH", kind.path(key), MERGE, patch);
    }

    private List<JsonNode> list(Kind kind) {
        return testbed.kube().list(Query.all(kind));
    }

    private void delete(Kind kind, Key key) {
        testbed.kube()
                .send("DELETE", kind.path(key), ApiServer.JSON, Json.object().put("gracePeriodSeconds", 0));
    }

    private void createWorkload(Key key) {
        String deployment = testbed.create(DEPLOYMENT, Fixtures.deployment(key));
        replicaSets.put(key, testbed.create(REPLICA_SET, Fixtures.replicaSet(key, deployment)));
    }

    private String nodeOf(int place) {
        return NodeGroups.nodeName(place % size);
    }
}
