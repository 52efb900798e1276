package dev.trimtab.lab.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.sandbox.plane.AuditEntry;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.testing.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SandboxIT {
    @AutoClose
    static TestCluster cluster;

    @BeforeAll
    static void start() {
        cluster = TestCluster.start(new SandboxOptions().withAuditLog());
        cluster.addNodes(2);
    }

    @Test
    void aTotalIsSpreadOverTheReadyPodsAndShownByKubectlTop() {
        cluster.apply(TestCluster.deployment("web", 2, "{requests: {cpu: 200m}}", "total-cpu=1", "memory=64Mi"));
        cluster.awaitReadyPods("default", "app=web", 2);

        cluster.await(
                "usage",
                () -> assertThat(cluster.kubectl("top", "pods", "-l", "app=web", "--no-headers")
                                .lines())
                        .hasSize(2)
                        .allMatch(line -> line.matches("web-\\S+ +500m +64Mi *")));
        assertThat(cluster.kubectl("top", "nodes")).contains("node-1", "node-2");
    }

    @Test
    void aResizeIsDeferredUntilTheKubeletIsToldOtherwise() {
        cluster.apply(TestCluster.deployment("resized", 1, "{requests: {cpu: 200m}}", "resize=Deferred"));
        String pod = Fields.key(
                        cluster.awaitReadyPods("default", "app=resized", 1).getFirst())
                .toString();

        cluster.send(
                "PATCH",
                cluster.path("Pod", pod) + "/resize",
                "application/strategic-merge-patch+json",
                Json.documents("{spec: {containers: [{name: main, resources: {requests: {cpu: 300m}}}]}}")
                        .getFirst());
        cluster.await(
                "the answer",
                () -> assertThat(Kube.condition(cluster.get("Pod", pod), "PodResizePending")
                                .path("reason")
                                .asText())
                        .isEqualTo("Deferred"));
        cluster.simulate("Deployment", "resized", "resize");

        cluster.await(
                "the new size",
                () -> assertThat(cluster.get("Pod", pod)
                                .at("/status/containerStatuses/0/resources/requests/cpu")
                                .asText())
                        .isEqualTo("300m"));
        assertThat(Kube.holds(cluster.get("Pod", pod), "PodResizePending")).isFalse();
        cluster.delete("Deployment", "resized");
        cluster.await(
                "the deletion",
                () -> assertThat(cluster.list("Pod", "default", "app=resized")).isEmpty());
    }

    @Test
    void theControllerLeadsAndStopsOnSigterm() {
        ControllerProcess controller = cluster.startController();

        cluster.await(
                "leadership",
                () -> assertThat(controller.metric("trimtab_leader")).isEqualTo(1));
        assertThat(controller.decisionsAfter(1_000_000)).isEmpty();
        assertThat(cluster.controllerWrites()).extracting(AuditEntry::resource).contains("leases");
        assertThat(controller.stop()).isIn(0, 143);
    }

    @Test
    void aStatusThatATestWritesStaysBesideAnOomKill() {
        cluster.apply(TestCluster.deployment("crashing", 1, "{}", "age=13h"));
        Key key =
                Fields.key(cluster.awaitReadyPods("default", "app=crashing", 1).getFirst());

        cluster.patchStatus("Pod", key.toString(), "{status: {conditions: [{type: Ready, status: 'False'}]}}");
        cluster.sandbox().kubelets().oomKill(key, "main");

        cluster.stays(
                "unready",
                Duration.ofSeconds(1),
                () -> assertThat(cluster.readyPods("default", "app=crashing")).isEmpty());
        JsonNode status = cluster.get("Pod", key.toString()).path("status");
        assertThat(status.at("/containerStatuses/0/lastState/terminated/reason").asText())
                .isEqualTo("OOMKilled");
        assertThat(Fields.time(status.path("startTime"))).isBefore(Instant.now().minus(Duration.ofHours(12)));
    }

    @Test
    void kubernetesOwnHpaReadsTheCustomAndExternalMetrics() {
        cluster.sandbox().metrics().custom().setForPods("default", "app=queue", "jobs", "7");
        cluster.sandbox().metrics().external().set("depth", Map.of("queue", "mail"), "30");
        cluster.sandbox().metrics().external().set("depth", Map.of("queue", "other"), "500");
        cluster.apply(TestCluster.deployment("queue", 1, "{}") + """
                ---
                apiVersion: autoscaling/v2
                kind: HorizontalPodAutoscaler
                metadata: {name: queue}
                spec:
                  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: queue}
                  maxReplicas: 9
                  metrics:
                    - type: Pods
                      pods: {metric: {name: jobs}, target: {type: AverageValue, averageValue: "7"}}
                    - type: External
                      external:
                        metric: {name: depth, selector: {matchLabels: {queue: mail}}}
                        target: {type: AverageValue, averageValue: "10"}
                """);

        cluster.await("both metrics", () -> {
            JsonNode status = cluster.get("hpa", "queue").path("status");
            assertThat(status.at("/currentMetrics/0/pods/current/averageValue").asText())
                    .isEqualTo("7");
            assertThat(status.path("desiredReplicas").asInt()).isEqualTo(3);
        });
    }

    @Test
    void aServiceAccountHasOnlyItsOwnRights() {
        String kubeconfig = "--kubeconfig=" + cluster.sandbox().kubeconfigOf("default", "default");

        assertThat(cluster.kubectl(kubeconfig, "auth", "whoami")).contains("system:serviceaccount:default:default");
        assertThatThrownBy(() -> cluster.kubectl(kubeconfig, "get", "pods")).hasMessageContaining("Forbidden");
    }

    @Test
    void kubeletsCarryOnAfterARestartOfTheApiServer() {
        cluster.sandbox().restartApiServer();
        cluster.apply("{apiVersion: v1, kind: Pod, metadata: {name: later, labels: {app: later}},"
                + " spec: {nodeName: node-1, containers: [{name: main, image: app}]}}");

        cluster.awaitReadyPods("default", "app=later", 1);
    }
}
