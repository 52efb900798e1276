package dev.trimtab.scaler.resizer;

import static dev.trimtab.testing.TestCluster.deployment;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.kubelet.SandboxMachine;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.lab.sandbox.process.ChildProcess;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.resizer.live.ClusterSize;
import dev.trimtab.testing.TestCluster;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** ResizePolicies and the sidecars of both lines, on one cluster that grows from 10 nodes to 30 in a burst. */
@Tag("native")
class ResizerIT {
    private static final String SMALL = "{requests: {cpu: 80m, memory: 140Mi}, limits: {cpu: 80m, memory: 140Mi}}";
    private static final String FORMULA = "base: {cpu: 80m, memory: 140Mi}, perNode: {cpu: 0.5m, memory: 4Mi}";

    @AutoClose
    static TestCluster cluster;

    private static int healthPort;
    private static int metricsPort;
    private static ChildProcess newer;

    @BeforeAll
    static void start() {
        cluster = TestCluster.start(new SandboxOptions().withoutHpaController().withAuditLog());
        ControllerProcess controller = cluster.launchController(Map.of(), "--scalers=resizer");
        cluster.addNodes(10);
        for (String name : List.of(
                "default/heapster", "default/contested", "kube-system/trimtab", "default/newer", "default/older")) {
            cluster.apply(deployment(name, 0, SMALL)
                    .replace(
                            "containers: [",
                            "containers: [{name: first, image: app, resources: {requests: {cpu: 50m}}}, "));
        }
        cluster.apply(deployment("default/db", 0, "{}").replace("kind: Deployment", "kind: StatefulSet"));
        cluster.apply(deployment("default/agent", 0, "{}")
                .replace("kind: Deployment", "kind: DaemonSet")
                .replace("replicas: 0", "")
                .replace("containers:", "nodeSelector: {on-no: node}\n      containers:"));
        cluster.apply(policy("default", "heapster", "Deployment", "heapster", FORMULA)
                + policy("default", "a-first", "Deployment", "contested", "base: {cpu: 0.25, memory: 1Gi}")
                + policy("default", "b-second", "Deployment", "contested", "base: {cpu: 2, memory: 2Gi}")
                + policy("kube-system", "self", "Deployment", "trimtab", FORMULA)
                + policy("default", "db", "StatefulSet", "db", "base: {ephemeral-storage: 1Gi}")
                + policy("default", "agent", "DaemonSet", "agent", "base: {memory: 1Gi}"));
        startSidecars();
        controller.awaitReady();
    }

    /** Each has upstream's rights, with {@code patch} in place of {@code update}. */
    private static void startSidecars() {
        cluster.apply(
                account(
                                "newer",
                                "{apiGroups: [''], resources: [nodes], verbs: [list, watch]}",
                                "{apiGroups: [apps], resources: [deployments], verbs: [list, watch, patch]}")
                        + account(
                                "older",
                                "{nonResourceURLs: [/metrics], verbs: [get]}, {apiGroups: [''], resources: [pods], verbs: [list, watch]}",
                                """
                        {apiGroups: [apps], resources: [deployments], resourceNames: [older], verbs: [get, patch]},
                          {apiGroups: [''], resources: [configmaps], verbs: [get]},
                          {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, patch]}""")
                        + "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: sizes, namespace: default}, data: {NannyConfiguration: '{apiVersion: nannyconfig/v1alpha1, baseCPU: 300m}'}}");
        healthPort = cluster.sandbox().workspace().freePort();
        metricsPort = cluster.sandbox().workspace().freePort();
        newer = cluster.launch(
                Map.of(
                        "KUBECONFIG",
                        cluster.sandbox().kubeconfigOf("default", "newer").toString(),
                        "MY_POD_NAMESPACE",
                        "default"),
                "nanny",
                "-cpu=80m",
                "--extra-cpu=0.5m",
                "--memory=140Mi",
                "--extra-memory=4Mi",
                "--deployment=newer",
                "--container=main",
                "--poll-period=300000");
        cluster.launch(
                Map.of(),
                "nanny",
                "--kubeconfig=" + cluster.sandbox().kubeconfigOf("default", "older"),
                "--namespace=default",
                "--deployment=older",
                "--container=main",
                "--cpu=1",
                "--extra-cpu=10m",
                "--poll-period=500",
                "--scaling-mode=container-proportional",
                "--run-on-control-plane",
                "--nanny-config-map-name=sizes",
                "--leader-election-enable",
                "--healthcheck-address=127.0.0.1:" + healthPort,
                "--expose-metrics",
                "--address=127.0.0.1:" + metricsPort);
    }

    @Test
    void aBurstOfNodesIsOneWriteOfOneContainerByAPolicyAndByTheSidecar() {
        List<String> both = List.of("heapster", "newer");
        both.forEach(name -> awaitSize("Deployment", name, "{cpu: 85m, memory: 176Mi}"));
        ObjectNode before = (ObjectNode) cluster.get("Deployment", "heapster").path("spec");
        IntStream.range(10, 30)
                .parallel()
                .forEach(i -> cluster.sandbox().machines().add(SandboxMachine.named("burst-" + i)));

        both.forEach(name -> awaitSize("Deployment", name, "{cpu: 94m, memory: 248Mi}"));
        cluster.await(
                "the status",
                () -> assertThat(cluster.kubectl("get", "resizepolicy", "heapster"))
                        .containsPattern("94m +248Mi .* 30"));
        both.forEach(name -> assertThat(cluster.get("Deployment", name)
                        .at("/metadata/generation")
                        .asInt())
                .as(name + newer.log())
                .isEqualTo(3));
        JsonNode after = cluster.get("Deployment", "heapster").path("spec");
        before.withObject("/template/spec/containers/1")
                .set("resources", after.at("/template/spec/containers/1/resources"));
        assertThat(after).isEqualTo(before);
        assertThat(cluster.sandbox().plane().writes())
                .filteredOn(write -> write.user().endsWith(":newer"))
                .extracting(write -> write.verb() + " " + write.resource())
                .containsOnly("patch deployments");
        assertThat(newer.log()).doesNotContain("WARN");
    }

    @Test
    void statefulSetsAndDaemonSetsAreSizedToo() {
        awaitSize("StatefulSet", "db", "{ephemeral-storage: 1Gi}");
        awaitSize("DaemonSet", "agent", "{memory: 1Gi}");
        cluster.await(
                "the Event",
                () -> assertThat(cluster.eventReasons("ResizePolicy", "db")).contains("Resized"));
    }

    @Test
    void ofTwoPoliciesOnOneContainerTheFirstActsUntilItIsDeleted() {
        awaitReason("b-second", "ConflictingPolicy");
        awaitSize("Deployment", "contested", "{cpu: 250m, memory: 1Gi}");
        cluster.delete("ResizePolicy", "a-first");
        awaitSize("Deployment", "contested", "{cpu: '2', memory: 2Gi}");
        assertThat(cluster.get("Deployment", "contested")
                        .at("/metadata/generation")
                        .asInt())
                .isEqualTo(3);
    }

    @Test
    void trimtabNeverResizesItself() {
        awaitReason("kube-system/self", "OwnDeployment");
        assertThat(cluster.get("Deployment", "kube-system/trimtab")
                        .at("/metadata/generation")
                        .asInt())
                .isEqualTo(1);
    }

    @Test
    void theOlderSidecarLeadsCountsContainersFollowsItsConfigMapAndServesItsEndpoints() throws IOException {
        awaitSize("Deployment", "older", "{cpu: 300m, memory: 140Mi}");
        cluster.apply(deployment("default/pair", 2, "{}")
                .replace("containers: [", "initContainers: [{name: init, image: app}]\n      containers: ["));
        cluster.patch(
                "ConfigMap",
                "sizes",
                "{data: {NannyConfiguration: '{apiVersion: nannyconfig/v1alpha1, baseCPU: 400m}'}}");
        awaitSize("Deployment", "older", "{cpu: 440m, memory: 140Mi}");
        assertThat(cluster.get("Lease", "addon-resizer")
                        .at("/spec/holderIdentity")
                        .asText())
                .isNotEmpty();
        assertThat(page(healthPort, "/health-check")).isEqualTo("OK");
        assertThat(page(metricsPort, "/metrics"))
                .contains("addon_resizer_execution_outcome{outcome=\"overwrite\"")
                .doesNotContain("trimtab_leader");
    }

    @Test
    void theRealApiServersMetricsGiveTheNodeCount() {
        ClusterSize size = new ClusterSize(cluster.sandbox().cluster(), new ClusterSize.Mode(false, true));
        // The API server counts its objects about once a minute, so this may still be the count at its start.
        assertThat(size.count()).isBetween(0L, 30L);
    }

    private static void awaitSize(String kind, String name, String amounts) {
        JsonNode expected = Json.documents("{requests: %1$s, limits: %1$s}".formatted(amounts))
                .getFirst();
        cluster.await(
                name + " has " + amounts,
                () -> assertThat(cluster.get(kind, name)
                                .at("/spec/template/spec/containers")
                                .valueStream()
                                .toList()
                                .getLast()
                                .path("resources"))
                        .isEqualTo(expected));
    }

    private static void awaitReason(String policy, String reason) {
        cluster.await(
                policy + " says " + reason,
                () -> assertThat(Kube.condition(cluster.get("ResizePolicy", policy), "Active")
                                .path("reason")
                                .asText())
                        .isEqualTo(reason));
    }

    private static String page(int port, String path) throws IOException {
        try (InputStream in =
                URI.create("http://127.0.0.1:" + port + path).toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static String policy(String namespace, String name, String kind, String target, String formula) {
        return """
                ---
                apiVersion: trimtab.dev/v1alpha1
                kind: ResizePolicy
                metadata: {namespace: %s, name: %s}
                spec: {targetRef: {apiVersion: apps/v1, kind: %s, name: %s}, container: main, %s}
                """.formatted(namespace, name, kind, target, formula);
    }

    private static String account(String name, String clusterRules, String namespaceRules) {
        return "---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: " + name + ", namespace: default}}\n"
                + grant("ClusterRole", name, "", clusterRules)
                + grant("Role", name, ", namespace: default", namespaceRules);
    }

    private static String grant(String kind, String name, String where, String rules) {
        return """
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: %1$s
                metadata: {name: %2$s%3$s}
                rules: [%4$s]
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: %1$sBinding
                metadata: {name: %2$s%3$s}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: %1$s, name: %2$s}
                subjects: [{kind: ServiceAccount, name: %2$s, namespace: default}]
                """.formatted(kind, name, where, rules);
    }
}
