package dev.trimtab.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.cloud.ClusterApiCloud;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.reporting.history.DecisionStore;
import dev.trimtab.testing.TestCluster;
import dev.trimtab.testing.Tool;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What an operator asks during an incident, and on the morning after. */
@Tag("native")
class IncidentIT {
    private static final String[] FLAGS = {
        "--scalers=horizontal,nodes",
        "--cloud-provider=clusterapi",
        "--logging-format=json",
        "--leader-elect-lease-duration=5s",
        "--leader-elect-renew-deadline=4s",
        "--leader-elect-retry-period=500ms",
        "--metrics-interval=1s",
        "--horizontal-pod-autoscaler-sync-period=1s",
        "--horizontal-pod-autoscaler-downscale-stabilization=1s",
        "--horizontal-pod-autoscaler-cpu-initialization-period=1s",
        "--horizontal-pod-autoscaler-initial-readiness-delay=1s",
        "--scan-interval=500ms",
        "--scale-down-unneeded-time=1s",
        "--scale-down-delay-after-add=1s",
        "--node-delete-delay-after-taint=0s"
    };

    @AutoClose
    final TestCluster cluster =
            TestCluster.start(new SandboxOptions().withoutHpaController().withAuditLog());

    private Tool.Result status() {
        return Tool.trimtab().run("status", "--kubeconfig=" + cluster.sandbox().kubeconfig());
    }

    private ControllerProcess nextLeader() {
        ControllerProcess controller = cluster.startController(FLAGS);
        cluster.await(
                "a leader",
                () -> assertThat(controller.get("/api/status").body()).contains("\"leader\"", "\"running\""));
        return controller;
    }

    private String stored() throws IOException {
        byte[] packed = Base64.getDecoder()
                .decode(cluster.get("ConfigMap", "kube-system/" + DecisionStore.CONFIG_MAP)
                        .at("/binaryData/recent.gz")
                        .asText());
        return new String(new GZIPInputStream(new ByteArrayInputStream(packed)).readAllBytes(), UTF_8);
    }

    @Test
    void afterTwoKilledLeadersARescaleHasItsNumbersAndANodeThatIsGoneItsStory() {
        ClusterApiCloud.start(cluster.sandbox(), Duration.ofSeconds(1))
                .addGroup("MachineDeployment", "pool", 1, 2, 1, "4", "16Gi");
        cluster.apply(TestCluster.deployment("web", 1, "{requests: {cpu: 3}}", "total-cpu=3") + """
                ---
                {apiVersion: trimtab.dev/v1alpha1, kind: HorizontalScaler, metadata: {namespace: default, name: web},
                  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 2,
                    metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]}}
                """);
        ControllerProcess first = nextLeader();
        cluster.awaitReadyPods("default", "app=web", 2);
        cluster.simulate("Deployment", "default/web", "total-cpu=100m");
        cluster.await("the removal is stored", () -> assertThat(stored()).contains(" removed\""));
        List<JsonNode> logged = first.log()
                .lines()
                .filter(line -> line.contains("\"facts\"") || line.contains("Leading"))
                .map(Json::parse)
                .toList();
        Function<String, JsonNode> logOf = reason -> logged.stream()
                .filter(line -> line.path("reason").asText().equals(reason))
                .findFirst()
                .orElseThrow();
        String node = logOf.apply("ScaleDown").at("/subject/name").asText();
        cluster.await(
                "the node is gone", () -> assertThat(cluster.list("Node", "")).hasSize(1));

        first.kill();
        nextLeader().kill();
        ControllerProcess third = nextLeader();
        cluster.await(
                "the history is read",
                () -> assertThat(
                                third.get("/api/explain?kind=node&name=" + node).status())
                        .isEqualTo(200));

        assertThat(cluster.trimtab(
                        "explain",
                        "deploy/web",
                        "--at",
                        logOf.apply("SuccessfulRescale").path("time").asText()))
                .contains("New size: 2", "is 100% against a target of 50%", "currentReplicas=1");
        assertThat(cluster.trimtab("explain", "deploy/web", "--since=1h"))
                .containsSubsequence(
                        "Cause and effect",
                        "New size: 2",
                        "TriggeredScaleUp",
                        "ScaledUpGroup",
                        "NodeJoined",
                        "Earlier",
                        "New size: 1");
        assertThat(cluster.trimtab("explain", "node/" + node))
                .contains("node " + node + " removed", "cause=", "was unneeded for");
        assertThat(status().success()).contains("Leader: ", "Nothing needs attention");

        cluster.apply(
                "{apiVersion: v1, kind: ResourceQuota, metadata: {namespace: default, name: team}, spec: {hard: {pods: 1}}}");
        cluster.await(
                "the quota counts",
                () -> assertThat(cluster.get("ResourceQuota", "default/team")
                                .at("/status/used/pods")
                                .asInt())
                        .isOne());
        cluster.patch("HorizontalScaler", "default/web", "{spec: {minReplicas: 2}}");
        cluster.await(
                "the series",
                () -> assertThat(third.metric(
                                "trimtab_problem_age_seconds",
                                "problem=\"QuotaInTheWay\"",
                                "kind=\"Deployment\"",
                                "namespace=\"default\"",
                                "name=\"web\""))
                        .isPositive());
        assertThat(status()).satisfies(result -> {
            assertThat(result.status()).isOne();
            assertThat(result.out()).contains("1 of 2 replicas are Ready, since ResourceQuota default/team");
        });
    }
}
