package dev.trimtab.tools.migration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.process.ChildProcess;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Nodes;
import dev.trimtab.scaler.nodes.drain.DrainMarks;
import dev.trimtab.testing.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("native")
class MigrationIT {
    private static final String API_SERVICE = "v1beta1.external.metrics.k8s.io";
    private static final String WEBHOOK = "MutatingWebhookConfiguration";
    private static final String HPA = "default/ihpa-shop";
    private static final String NODES = """
            apiVersion: v1
            kind: Node
            metadata:
              name: ours
              annotations: {trimtab.dev/drain: "phase=draining,cordoned=true,since=2026-01-01T00:00:00Z,group=g"}
            spec:
              unschedulable: true
              taints: [{key: ToBeDeletedByClusterAutoscaler, value: "1", effect: NoSchedule}, {key: team, effect: NoSchedule}]
            ---
            apiVersion: v1
            kind: Node
            metadata:
              name: administrators
              annotations: {trimtab.dev/drain: "phase=draining,cordoned=false,since=2026-01-01T00:00:00Z,group=g"}
            spec: {unschedulable: true, taints: [{key: ToBeDeletedByClusterAutoscaler, value: "1", effect: NoSchedule}]}
            ---
            apiVersion: v1
            kind: Node
            metadata: {name: upstreams}
            spec: {unschedulable: true, taints: [{key: ToBeDeletedByClusterAutoscaler, value: "1", effect: NoSchedule}]}
            """;

    @AutoClose
    final TestCluster cluster = TestCluster.start();

    @Test
    void checkReadsTheClusterAndCleanupRemovesOnlyWhatIsOurs() {
        cluster.apply(TestCluster.deployment("default/shop", 2, "{requests: {cpu: 200m}}")
                + TestCluster.deployment(
                                "kube-system/ca", 0, "{}, args: [--cloud-provider=clusterapi, --expander=grpc]")
                        .replace("image: app", "image: cluster-autoscaler")
                + """
                ---
                apiVersion: ihpa.ake.cyberagent.co.jp/v1beta2
                kind: IntelligentHorizontalPodAutoscaler
                metadata: {namespace: default, name: shop}
                spec:
                  metricProvider: {name: embedded}
                  template: {spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}, minReplicas: 2, maxReplicas: 9}}
                """);
        ControllerProcess controller = cluster.startController("--scalers=vertical,predictive");
        cluster.await("the twin and the webhook", () -> {
            assertThat(cluster.get("hpa", HPA).at("/spec/metrics")).hasSize(2);
            assertThat(cluster.get(WEBHOOK, "trimtab")).isNotEmpty();
        });

        ChildProcess check = launch("check");
        ChildProcess refused = launch("cleanup");
        assertThat(output(check, 1))
                .contains(
                        "refused   --expander=grpc",
                        "honoured  IntelligentHorizontalPodAutoscaler default/shop",
                        "trimtab run --cloud-provider=clusterapi\n",
                        "conflicts: 0");
        assertThat(output(refused, 1)).contains("Lease kube-system/trimtab is live");

        controller.kill();
        cluster.delete("Lease", "kube-system/trimtab");
        cluster.patch("hpa", HPA, "{spec: {minReplicas: 6}}");
        cluster.apply(NODES + """
                ---
                apiVersion: coordination.k8s.io/v1
                kind: Lease
                metadata: {namespace: kube-system, name: cluster-autoscaler}
                spec: {holderIdentity: ca, leaseDurationSeconds: 3600, renewTime: "%s.000000Z"}
                """.formatted(Instant.now().toString().substring(0, 19)));

        // Had the dry run written anything, the real one would find less to do.
        assertThat(output(launch("cleanup", "--dry-run"), 0))
                .contains("Would delete APIService", "Objects to clean up: 6");
        assertThat(output(launch("cleanup"), 0))
                .contains("minReplicas back from 6 to 2", "Left Node upstreams", "Objects cleaned up: 6");

        assertThat(List.of(
                        cluster.get(WEBHOOK, "trimtab"),
                        cluster.get("APIService", API_SERVICE),
                        cluster.get("Service", "kube-system/trimtab-external")))
                .allMatch(JsonNode::isMissingNode);
        JsonNode spec = cluster.get("hpa", HPA).path("spec");
        assertThat(spec.path("minReplicas").asInt()).isEqualTo(2);
        assertThat(Fields.list(
                        spec.path("metrics"), metric -> metric.path("type").asText()))
                .containsExactly("Resource");
        assertThat(cluster.get("IntelligentHorizontalPodAutoscaler", "default/shop"))
                .isNotEmpty();
        assertThat(Stream.of("ours", "administrators", "upstreams").map(name -> Nodes.read(cluster.get("Node", name))))
                .map(node -> List.of(
                        node.cordoned(),
                        DrainMarks.ofDrain(node),
                        node.taint("team").isPresent()))
                .containsExactly(List.of(false, false, true), List.of(true, false, false), List.of(true, true, false));
        assertThat(output(launch("cleanup"), 0)).contains("Nothing to clean up.");
    }

    private ChildProcess launch(String... arguments) {
        return cluster.launch(Map.of(), arguments);
    }

    private static String output(ChildProcess command, int status) {
        assertThat(command.awaitExit(Duration.ofMinutes(2))).as(command.log()).isEqualTo(status);
        return command.log();
    }
}
