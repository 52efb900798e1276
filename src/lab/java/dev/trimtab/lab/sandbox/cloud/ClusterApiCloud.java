package dev.trimtab.lab.sandbox.cloud;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.sandbox.Sandbox;
import dev.trimtab.lab.sandbox.kubelet.Machines;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.platform.cluster.Kind;
import java.time.Duration;
import java.util.List;

/**
 * Cluster API with no machines behind it. Groups that a user applies with kubectl work like those added here.
 *
 * <pre>{@code
 * ClusterApiCloud.start(sandbox, Duration.ofSeconds(2)).addGroup("MachineDeployment", "workers", 3, 5, 3, "4", "16Gi");
 * // and run the controller with --cloud-provider=clusterapi
 * }</pre>
 */
public final class ClusterApiCloud {
    public static final String NAMESPACE = "default";

    private final Sandbox management;
    private final ClusterApiKinds kinds;

    private ClusterApiCloud(Sandbox management, ClusterApiKinds kinds) {
        this.management = management;
        this.kinds = kinds;
    }

    /** In a cluster that manages itself. It stops with the sandbox. */
    public static ClusterApiCloud start(Sandbox sandbox, Duration bootTime) {
        return start(sandbox, sandbox.machines(), "v1beta2", bootTime);
    }

    /**
     * Installs the CRDs in the management cluster, and starts their controller.
     *
     * @param nodes where Machines become Nodes
     * @param version {@code v1beta1} or {@code v1beta2}
     */
    public static ClusterApiCloud start(Sandbox management, Machines nodes, String version, Duration bootTime) {
        ClusterApiKinds kinds = new ClusterApiKinds(version);
        kinds.all().forEach(kind -> management.kube().apply(kinds.definition(kind)));
        management
                .plane()
                .await(
                        "Cluster API's CRDs",
                        () -> kinds.all().stream()
                                .allMatch(kind ->
                                        Kube.holds(management.kube().get("crd", kind.toString()), "Established")));
        MachineController controller = new MachineController(management.cluster(), kinds, nodes, bootTime);
        management.onClose(controller::close);
        controller.start();
        return new ClusterApiCloud(management, kinds);
    }

    /**
     * Adds a group and its infrastructure template, and waits until its first Machines are Nodes. These carry the
     * label {@code node.cluster.x-k8s.io/pool=NAME}.
     *
     * @param kind {@code MachineDeployment}, {@code MachineSet} or {@code MachinePool}
     */
    public ClusterApiCloud addGroup(
            String kind, String name, int min, int max, int replicas, String cpu, String memory) {
        Kind infrastructure = kinds.infrastructure();
        ObjectNode template = infrastructure.blank(new Key(NAMESPACE, name));
        template.withObject("/status/capacity").put("cpu", cpu).put("memory", memory);
        management.kube().apply(template);
        management.kube().apply("""
                apiVersion: %1$s
                kind: %2$s
                metadata:
                  namespace: %3$s
                  name: "%4$s"
                  annotations:
                    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "%5$s"
                    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "%6$s"
                    trimtab.dev/honors-delete-machine: "true"
                spec:
                  clusterName: sandbox
                  replicas: %7$s
                  %8$s
                  template:
                    metadata: {labels: {node.cluster.x-k8s.io/pool: "%4$s"}}
                    spec:
                      infrastructureRef: {%9$s, kind: %10$s, name: "%4$s"}
                """.formatted(
                        kinds.machine().apiVersion(),
                        kind,
                        NAMESPACE,
                        name,
                        min,
                        max,
                        replicas,
                        kind.equals("MachinePool")
                                ? ""
                                : "selector: {matchLabels: {node.cluster.x-k8s.io/pool: \"" + name + "\"}}",
                        kinds.version().equals("v1beta1")
                                ? "apiVersion: " + infrastructure.apiVersion()
                                : "apiGroup: " + ClusterApiKinds.INFRASTRUCTURE_GROUP,
                        infrastructure.kind()));
        management
                .plane()
                .await(
                        "the first nodes of " + name,
                        () -> machines(name).stream()
                                        .filter(machine ->
                                                machine.path("status").has("nodeRef"))
                                        .count()
                                >= replicas);
        return this;
    }

    /** The Machines of a group that was added here. Each has the name of its Node. */
    public List<JsonNode> machines(String group) {
        return management.kube().list("Machine", NAMESPACE, "node.cluster.x-k8s.io/pool=" + group);
    }

    public int replicas(String kind, String group) {
        return management
                .kube()
                .get(kind, NAMESPACE + "/" + group)
                .at("/spec/replicas")
                .asInt(-1);
    }
}
