package dev.trimtab.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.trimtab.core.model.Node;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.cloud.ClusterApiCloud;
import dev.trimtab.lab.sandbox.plane.Account;
import dev.trimtab.lab.sandbox.process.ChildProcess;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Nodes;
import dev.trimtab.scaler.nodes.drain.DrainMarks;
import dev.trimtab.scaler.nodes.drain.DrainRecord;
import dev.trimtab.scaler.predictive.Backend;
import dev.trimtab.scaler.predictive.EmbeddedHistories;
import dev.trimtab.scaler.predictive.IhpaManifests;
import dev.trimtab.testing.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** The last release's own executable fills a cluster, and this build takes over. */
@Tag("native")
@EnabledIfEnvironmentVariable(
        named = UpgradeIT.PREVIOUS,
        matches = ".+",
        disabledReason = "set " + UpgradeIT.PREVIOUS + " to the last release's executable")
class UpgradeIT {
    static final String PREVIOUS = "TRIMTAB_PREVIOUS";

    private static final String CHECKPOINT = "VerticalPodAutoscalerCheckpoint";
    private static final List<String> KINDS = List.of(
            "HorizontalScaler",
            "ResizePolicy",
            "VerticalPodAutoscaler",
            "IntelligentHorizontalPodAutoscaler",
            "FittingJob",
            "Estimator");
    private static final String HISTORY = "default/ihpa-shop-cpu-history";
    private static final String[] FLAGS = {
        "--cloud-provider=clusterapi",
        "--metrics-interval=1s",
        "--recommender-interval=1s",
        "--forecast-interval=1s",
        "--horizontal-pod-autoscaler-sync-period=1s"
    };
    private static final int STEPS_RECORDED = 2 * 288;
    private static final String OBJECTS = """
            ---
            apiVersion: trimtab.dev/v1alpha1
            kind: HorizontalScaler
            metadata: {namespace: default, name: web}
            spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 2, maxReplicas: 6}
            ---
            apiVersion: autoscaling.k8s.io/v1
            kind: VerticalPodAutoscaler
            metadata: {namespace: default, name: web}
            spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, updatePolicy: {updateMode: Initial}}
            ---
            apiVersion: trimtab.dev/v1alpha1
            kind: ResizePolicy
            metadata: {namespace: default, name: add-on}
            spec:
              targetRef: {apiVersion: apps/v1, kind: Deployment, name: add-on}
              container: main
              base: {cpu: 80m, memory: 140Mi}
            ---
            apiVersion: ihpa.ake.cyberagent.co.jp/v1beta2
            kind: IntelligentHorizontalPodAutoscaler
            metadata: {namespace: default, name: shop}
            spec:
              metricProvider: {name: embedded}
              template: {spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}, maxReplicas: 3}}
            """;

    @AutoClose
    final TestCluster cluster = TestCluster.start(new SandboxOptions().withoutCrds());

    @AutoClose
    final Backend prometheus = new Backend();

    @Test
    void whatTheLastReleaseStoredIsWholeAfterwards() {
        runTheLastRelease();
        Map<String, List<JsonNode>> objects = objects();
        JsonNode checkpoint = cluster.get(CHECKPOINT, "default/web-main");
        JsonNode authority = data("Secret", "kube-system/trimtab-ca");
        JsonNode pause = data("ConfigMap", "kube-system/trimtab-pause");
        JsonNode history = data("ConfigMap", HISTORY);
        byte[] recorded = recordedValues();
        assertThat(List.of(checkpoint, authority, pause, history)).noneMatch(JsonNode::isEmpty);

        ControllerProcess controller = cluster.startController(FLAGS);
        cluster.simulate("Deployment", "default/web", "total-cpu=480m");
        cluster.await(
                "the old scaler acts",
                () -> assertThat(cluster.replicas("default/web")).isEqualTo(6));
        cluster.await(
                "the history goes on",
                () -> assertThat(samples())
                        .isGreaterThan(
                                checkpoint.at("/status/totalSamplesCount").asInt()));
        assertThat(controller.metric("trimtab_paused")).isEqualTo(1);
        assertThat(controller.decisions())
                .noneMatch(decision -> decision.reason().equals("Unreadable"));
        controller.stop();

        JsonNode after = cluster.get(CHECKPOINT, "default/web-main");
        assertThat(after.at("/status/firstSampleStart")).isEqualTo(checkpoint.at("/status/firstSampleStart"));
        assertThat(demandSince(after)).isNotEmpty().isEqualTo(demandSince(checkpoint));
        assertThat(objects()).isEqualTo(objects);
        assertThat(data("Secret", "kube-system/trimtab-ca")).isEqualTo(authority);
        assertThat(data("ConfigMap", "kube-system/trimtab-pause")).isEqualTo(pause);
        assertThat(data("ConfigMap", HISTORY)).as("its format, start and step").isEqualTo(history);
        assertThat(recorded.length).isGreaterThan(STEPS_RECORDED * Float.BYTES);
        assertThat(recordedValues())
                .as("all but the step that was under way")
                .startsWith(Arrays.copyOf(recorded, recorded.length - Float.BYTES));
        assertThat(data("ConfigMap", "kube-system/trimtab-orders")
                        .path("orders")
                        .asText())
                .contains("MachineDeployment/default/pool");
        assertThat(controller.log()).doesNotContain("garbled", "corrupt");
    }

    @Test
    void theLastReleasesForecastServesWhileTheProviderIsDown() {
        long rush = Instant.now().plus(Duration.ofHours(3)).getEpochSecond();
        prometheus.serve("default", second -> Math.floorMod(second - rush, 86_400) < 3600 ? 0.75 : 0.15);
        cluster.apply(previous("manifests", "--crds"));
        cluster.addNodes(1);
        cluster.apply(TestCluster.deployment("web", 2, "{requests: {cpu: 200m}}", "total-cpu=150m"));
        cluster.await(
                "the CRDs",
                () -> cluster.apply(IhpaManifests.ihpa("default", IhpaManifests.PROMETHEUS, 2, 10, IhpaManifests.CPU)));
        ControllerProcess old = startTheLastRelease(
                "--scalers=predictive", "--forecast-interval=1s", "--prometheus-url=" + prometheus.address());
        cluster.await(
                "a stored forecast",
                () -> assertThat(data("ConfigMap", "default/ihpa-web-cpu").toString())
                        .contains("yhat"));
        old.stop();

        // Nothing that was published reaches as far as the rush.
        prometheus.answer("default", _ -> new Backend.Response(503, Map.of(), "{}"));
        cluster.patch(IhpaManifests.IHPA, "default/web", "{spec: {estimator: {gapMinutes: 240}}}");
        assertThat(cluster.replicas("default/web")).isEqualTo(2);
        cluster.startController(
                "--scalers=predictive", "--forecast-interval=1s", "--prometheus-url=" + prometheus.address());

        cluster.await(
                "the replicas for the rush",
                () -> assertThat(cluster.replicas("default/web")).isEqualTo(8));
    }

    @Test
    void aDrainThatTheLastReleaseLeftIsUndone() {
        cluster.apply(previous("manifests", "--crds"));
        ClusterApiCloud.start(cluster.sandbox(), Duration.ofSeconds(1))
                .addGroup("MachineDeployment", "pool", 1, 2, 2, "4", "16Gi");
        cluster.await("two nodes", () -> assertThat(nodes()).hasSize(2));
        nodes().forEach(node -> cluster.patch(
                "Node",
                node.name(),
                "{metadata: {annotations: {delay-deletion.cluster-autoscaler.kubernetes.io/backup: running}}}"));
        ControllerProcess old = startTheLastRelease(
                "--cloud-provider=clusterapi",
                "--scan-interval=1s",
                "--scale-down-unneeded-time=2s",
                "--scale-down-delay-after-add=2s",
                "--node-deletion-delay-timeout=1h");
        cluster.await(
                "a drain",
                () -> assertThat(nodes())
                        .anyMatch(
                                node -> node.cordoned() && DrainRecord.of(node).isPresent()));
        old.kill();

        cluster.startController("--cloud-provider=clusterapi");

        // For two minutes, the status ConfigMap that was left behind passes for Cluster Autoscaler's.
        cluster.await(
                "both nodes are in service",
                Duration.ofMinutes(3),
                () -> assertThat(nodes()).hasSize(2).noneMatch(node -> node.cordoned() || DrainMarks.ofDrain(node)));
    }

    private void runTheLastRelease() {
        cluster.apply(previous("manifests", "--crds"));
        ClusterApiCloud.start(cluster.sandbox(), Duration.ofSeconds(1))
                .addGroup("MachineDeployment", "pool", 1, 3, 1, "4", "16Gi");
        cluster.apply(TestCluster.deployment("web", 2, "{requests: {cpu: 100m}}", "total-cpu=160m", "memory=100Mi")
                + TestCluster.deployment("shop", 1, "{requests: {cpu: 100m}}", "cpu=50m")
                + TestCluster.deployment("add-on", 1, "{}")
                + TestCluster.deployment("large", 2, "{requests: {cpu: 3}}"));
        cluster.await("the CRDs", () -> cluster.apply(OBJECTS));
        cluster.apply(EmbeddedHistories.endingNow(
                cluster.get(IhpaManifests.IHPA, "default/shop"), STEPS_RECORDED, second -> second % 7_000 / 1e5));
        ControllerProcess old = startTheLastRelease(FLAGS);
        cluster.awaitReadyPods("default", "app=large", 2);
        cluster.await("some history", () -> assertThat(samples()).isGreaterThan(10));
        previous(
                "pause", "--reason=upgrade", "--kubeconfig=" + cluster.sandbox().kubeconfig());
        old.stop();
    }

    private ControllerProcess startTheLastRelease(String... flags) {
        return new ControllerProcess(
                        cluster.sandbox().workspace(),
                        List.of(System.getenv(PREVIOUS)),
                        cluster.sandbox().plane().kubeconfig(Account.TRIMTAB),
                        List.of(flags),
                        Map.of())
                .awaitReady();
    }

    private List<Node> nodes() {
        return cluster.list("Node", "").stream().map(Nodes::read).toList();
    }

    private byte[] recordedValues() {
        return Base64.getDecoder()
                .decode(cluster.get("ConfigMap", HISTORY)
                        .at("/binaryData/values")
                        .asText());
    }

    private String previous(String... arguments) {
        ChildProcess command = cluster.sandbox()
                .workspace()
                .start("previous", Lists.asList(System.getenv(PREVIOUS), arguments), Map.of());
        assertThat(command.awaitExit(Duration.ofMinutes(1))).as(command.log()).isZero();
        return command.log();
    }

    /** The UID and the spec of each. */
    private Map<String, List<JsonNode>> objects() {
        return KINDS.stream().collect(Collectors.toMap(kind -> kind, kind -> {
            JsonNode object = cluster.list(kind, "default").getFirst();
            return List.of(object.at("/metadata/uid"), object.path("spec"));
        }));
    }

    private JsonNode data(String kind, String name) {
        return cluster.get(kind, name).path("data");
    }

    private int samples() {
        return cluster.get(CHECKPOINT, "default/web-main")
                .at("/status/totalSamplesCount")
                .asInt();
    }

    private static String demandSince(JsonNode checkpoint) {
        return Json.parse(checkpoint
                        .at("/metadata/annotations/trimtab.dev~1demand")
                        .asText())
                .findPath("since")
                .asText();
    }
}
