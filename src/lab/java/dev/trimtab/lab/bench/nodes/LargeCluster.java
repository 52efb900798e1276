package dev.trimtab.lab.bench.nodes;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.cost.GroupPrices;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Pods;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.health.ProviderReading;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Groups of two machine sizes in three zones. Each node runs two DaemonSet pods and 28 pods of 28 different
 * workloads, whose sizes vary. Objects pass through the informers' decoders, and so share what they would share live.
 */
final class LargeCluster {
    static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
    static final int PODS_PER_NODE = 30;

    private static final int DAEMON_SETS = 2;
    private static final int REPLICAS = PODS_PER_NODE - DAEMON_SETS;

    private static final int NAMESPACES = 20;
    private static final int PENDING_PER_WORKLOAD = 40;

    private final ClusterView view = new ClusterView();
    private final List<NodeGroup> groups = new ArrayList<>();
    private final Random random = new Random(1);
    private final Constraint constraint;
    private final int nodes;
    private final int groupCount;

    /** The pods of a node request about 7 cores, so the size of the smaller machine sets how full the cluster is. */
    LargeCluster(Constraint constraint, int nodes, int groupCount, int cores, int pending) {
        this.groupCount = groupCount;
        this.constraint = constraint;
        this.nodes = nodes;
        for (int group = 0; group < groupCount; group++) {
            addGroup(group, cores);
        }
        for (int i = 0; i < DAEMON_SETS; i++) {
            Pod shape = workload("DaemonSet", "kube-system", "agent-" + i, 50, 64, "");
            IntStream.range(0, nodes).forEach(node -> add(shape, node, nodeName(node)));
        }
        for (int i = 0; i < nodes; i++) {
            Pod shape = workload("app-" + i, 50 * random.nextInt(1, 10));
            for (int replica = 0; replica < REPLICAS; replica++) {
                add(shape, replica, nodeName((i * REPLICAS + replica) % nodes));
            }
        }
        for (int i = 0; i * PENDING_PER_WORKLOAD < pending; i++) {
            Pod shape = workload("new-" + i, 100 * random.nextInt(1, 12));
            for (int replica = 0;
                    replica < Math.min(PENDING_PER_WORKLOAD, pending - i * PENDING_PER_WORKLOAD);
                    replica++) {
                add(shape, replica, "");
            }
        }
    }

    ClusterView view() {
        return view;
    }

    ProviderReading fleet(Instant now) {
        return new ProviderReading(groups, now);
    }

    private void addGroup(int index, int smallerCores) {
        int cores = index < groupCount / 2 ? smallerCores : smallerCores * 9 / 8;
        Map<String, Instance> members = new HashMap<>();
        for (int node = index; node < nodes; node += groupCount) {
            String name = nodeName(node);
            members.put(name, Instance.of(name, Instance.State.RUNNING));
            Views.put(view, object("""
                    {kind: Node, spec: {providerID: NAME},
                     metadata: {name: NAME, uid: NAME, labels: {kubernetes.io/hostname: NAME, kubernetes.io/os: linux,
                       kubernetes.io/arch: amd64, topology.kubernetes.io/zone: zone-%d, node.kubernetes.io/instance-type: c%d}},
                     status: {capacity: {cpu: %d, memory: %dGi, ephemeral-storage: 100Gi, pods: 110}, conditions: [{type: Ready, status: "True"}]}}
                    """.formatted(index % 3, cores, cores, 4 * cores)
                    .replace("NAME", name)));
        }
        groups.add(NodeGroup.of("group-" + index, 1, 2 * nodes, members.size())
                .withPrices(new GroupPrices(cores * (0.04 + 0.01 * (index * 7 % 11) / 11), Map.of(), ""))
                .withInstances(List.copyOf(members.values()), members));
    }

    private Pod workload(String name, int millicores) {
        return workload(
                constraint.controllerKind(),
                "team-" + random.nextInt(NAMESPACES),
                name,
                millicores,
                128 * random.nextInt(1, 9),
                constraint.spec(name));
    }

    /** Adds the controller, and returns one of its pods as it is before scheduling. */
    private Pod workload(String kind, String namespace, String name, int millicores, int mebibytes, String placement) {
        String identity = "namespace: " + namespace + ", name: " + name;
        Views.put(
                view, object("{kind: " + kind + ", metadata: {" + identity + "}, spec: {replicas: " + REPLICAS + "}}"));
        return Pods.read(object(
                """
                {metadata: {%s, labels: {app: %s, tier: backend, pod-template-hash: h%x},
                   ownerReferences: [{apiVersion: apps/v1, kind: %s, name: %s, controller: true}]},
                 status: {conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]},
                 spec: {containers: [{name: %s, resources: {requests: {cpu: %dm, memory: %dMi}}}],
                   tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute}], %s}}
                """.formatted(identity, name, random.nextInt(), kind, name, name, millicores, mebibytes, placement)));
    }

    private void add(Pod shape, int replica, String node) {
        Key key = new Key(shape.key().namespace(), shape.key().name() + "-" + replica);
        Map<String, String> labels = shape.labels();
        if (requireNonNull(shape.owner()).kind().equals("StatefulSet")) {
            labels = new HashMap<>(labels);
            labels.put("statefulset.kubernetes.io/pod-name", key.name());
        }
        PodStatus status = node.isEmpty()
                ? shape.status()
                : new PodStatus(PodStatus.Phase.RUNNING, NOW, null, null, null, null, "", List.of());
        view.pods()
                .put(
                        key,
                        new Pod(
                                key,
                                key.name(),
                                shape.created(),
                                null,
                                Map.copyOf(labels),
                                Map.of(),
                                shape.owner(),
                                node,
                                shape.spec(),
                                status));
    }

    private static String nodeName(int index) {
        return "node-" + index;
    }

    private static JsonNode object(String yaml) {
        return Json.documents(yaml).getFirst();
    }
}
