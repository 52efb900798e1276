package dev.trimtab.scaler.nodes.live;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Node;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Nodes;
import dev.trimtab.testing.TestCluster;
import java.util.List;

/** Reads and fills the pools of a sandbox's Cluster API stand-in. */
record Pools(TestCluster cluster) {
    static final String STATUS = "kube-system/cluster-autoscaler-status";

    private static final String POOL = "node.cluster.x-k8s.io/pool";

    JsonNode statusOf(String pool) {
        return Json.documents(
                        cluster.get("ConfigMap", STATUS).at("/data/status").asText())
                .getFirst()
                .path("nodeGroups")
                .valueStream()
                .filter(group -> group.path("name").asText().endsWith("/" + pool))
                .findFirst()
                .orElseThrow();
    }

    Node node(String name) {
        return Nodes.read(cluster.get("Node", name));
    }

    List<Node> nodes(String pool) {
        return cluster.list("Node", "", POOL + "=" + pool).stream()
                .map(Nodes::read)
                .toList();
    }

    /** Its pods run in the pool of its name, evenly where they can. */
    void deploy(String pool, int replicas, String cpu, String... behaviour) {
        cluster.apply(TestCluster.deployment(pool, replicas, "{requests: {cpu: " + cpu + "}}", behaviour)
                + """
                      nodeSelector: {%s: %s}
                      topologySpreadConstraints:
                      - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: %s}}}
                """.formatted(POOL, pool, pool));
    }

    void budget(String name, String app) {
        cluster.apply("""
                apiVersion: policy/v1
                kind: PodDisruptionBudget
                metadata: {namespace: default, name: %s}
                spec: {maxUnavailable: 1, selector: {matchLabels: {app: %s}}}
                """.formatted(name, app));
    }
}
