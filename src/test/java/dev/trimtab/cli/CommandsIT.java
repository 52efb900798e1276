package dev.trimtab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.process.ChildProcess;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.testing.TestCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code explain}, {@code pause} and {@code resume} against a running controller. */
@Tag("native")
class CommandsIT {
    static final String SCALER = """
            ---
            apiVersion: trimtab.dev/v1alpha1
            kind: HorizontalScaler
            metadata: {name: %1$s, namespace: default}
            spec:
              scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %1$s}
              minReplicas: 1
              maxReplicas: 6
              metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]
            """;

    static final String[] FLAGS = {
        "--metrics-interval=1s",
        "--horizontal-pod-autoscaler-sync-period=1s",
        "--horizontal-pod-autoscaler-downscale-stabilization=1s",
        "--horizontal-pod-autoscaler-cpu-initialization-period=0s"
    };

    @AutoClose
    static TestCluster cluster;

    static ControllerProcess controller;

    @BeforeAll
    static void start() {
        cluster = TestCluster.start();
        cluster.addNodes(2);
        cluster.apply(TestCluster.deployment("web", 1, "{requests: {cpu: 200m}}", "total-cpu=300m"));
        cluster.apply(TestCluster.deployment("api", 1, "{requests: {cpu: 200m}}", "total-cpu=100m"));
        cluster.apply(SCALER.formatted("web") + SCALER.formatted("api"));
        controller = cluster.startController(FLAGS);
    }

    @BeforeEach
    void bothFollowTheirUsualLoad() {
        cluster.simulate("Deployment", "web", "total-cpu=300m");
        cluster.simulate("Deployment", "api", "total-cpu=100m");
        cluster.await(
                "their usual sizes",
                () -> assertThat(List.of(cluster.replicas("web"), cluster.replicas("api")))
                        .containsExactly(3, 1));
    }

    @Test
    void explainFindsTheLeaderAndSaysWhatWasDecided() {
        assertThat(cluster.trimtab("explain", "deploy/web"))
                .startsWith("Deployment default/web\n")
                .contains("horizontal", "New size: 3");
        JsonNode decisions = Json.documents("{list: "
                        + cluster.trimtab(
                                "explain", "hs", "web", "-n", "default", "-o", "json", "--server", controller.address())
                        + "}")
                .getFirst()
                .path("list");
        assertThat(decisions)
                .isNotEmpty()
                .allSatisfy(decision -> assertThat(decision.fieldNames())
                        .toIterable()
                        .contains("scaler", "action", "reason", "message", "time"));
        assertThat(decisions
                        .valueStream()
                        .map(decision -> Instant.parse(decision.path("time").asText()))
                        .toList())
                .isSortedAccordingTo(Comparator.reverseOrder());

        ChildProcess unknown = cluster.launch(Map.of(), "explain", "pod/nobody", "--server", controller.address());
        assertThat(unknown.awaitExit(Duration.ofMinutes(1))).isEqualTo(2);
        assertThat(unknown.log()).isEqualTo("trimtab: Pod default/nobody was not found\n");
    }

    @Test
    void aPauseStopsShrinkingButNotGrowth() {
        assertThat(cluster.trimtab("pause", "-n", "default", "--reason", "incident"))
                .contains("Paused since");
        assertThat(controller.metric("trimtab_paused")).isOne();
        cluster.simulate("Deployment", "web", "total-cpu=10m");
        cluster.simulate("Deployment", "api", "total-cpu=400m");
        cluster.await("api grows", () -> assertThat(cluster.replicas("api")).isEqualTo(4));
        cluster.await(
                "web says why it stays",
                () -> assertThat(explanation("deploy", "web")).contains("Paused", "incident"));
        assertThat(cluster.replicas("web")).isEqualTo(3);

        assertThat(cluster.trimtab("resume")).startsWith("Resumed");
        cluster.await("web shrinks", () -> assertThat(cluster.replicas("web")).isOne());
    }

    @Test
    void oneWorkloadIsHeldAtACountOrForATime() {
        cluster.simulate("Deployment", "api", "total-cpu=400m");
        assertThat(cluster.trimtab("pause", "hs/api", "-n", "default", "--replicas=2"))
                .startsWith("Deployment default/api is paused at 2 replicas");
        cluster.await("api is held", () -> assertThat(cluster.replicas("api")).isEqualTo(2));
        assertThat(cluster.trimtab("resume", "deploy/api", "-n", "default")).contains("is resumed");
        cluster.await(
                "api follows its load",
                () -> assertThat(cluster.replicas("api")).isEqualTo(4));

        cluster.trimtab("pause", "deploy/api", "-n", "default", "--for=12s");
        cluster.simulate("Deployment", "api", "total-cpu=10m");
        cluster.await(
                "api says why it stays",
                () -> assertThat(explanation("deploy", "api"))
                        .contains("1 replicas waits: Deployment default/api is paused"));
        cluster.await(
                "the pause ends by itself",
                () -> assertThat(cluster.replicas("api")).isOne());
    }

    @Test
    void aPauseHoldsAGeneratedHpaAndNamesWhatItCannotStop() {
        cluster.apply(TestCluster.deployment("shop", 3, "{}")
                + TestCluster.deployment("addon", 1, "{}")
                        .replace("image: app", "image: addon-resizer, command: [/pod_nanny]")
                + """
                ---
                {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: plain}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: addon}, maxReplicas: 2}}
                ---
                {apiVersion: ihpa.ake.cyberagent.co.jp/v1beta2, kind: IntelligentHorizontalPodAutoscaler, metadata: {name: shop}, spec: {metricProvider: {name: embedded}, template: {spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}, maxReplicas: 5}}}}
                """);
        cluster.awaitReadyPods("default", "app=addon", 1);
        awaitMinimumOfShop(1);

        assertThat(cluster.trimtab("pause"))
                .containsPattern("Not stopped: .* HorizontalPodAutoscalers: default/plain\n")
                .contains("Pod default/addon-");
        awaitMinimumOfShop(3);
        cluster.trimtab("resume");
        awaitMinimumOfShop(1);
    }

    @Test
    void withoutALeaderAPauseFailsAndStoresNothing() {
        controller.stop();
        ChildProcess pause = cluster.launch(Map.of(), "pause");
        assertThat(pause.awaitExit(Duration.ofMinutes(1))).isOne();
        assertThat(pause.log()).contains("Is Trimtab running?");
        assertThat(cluster.get("ConfigMap", "kube-system/trimtab-pause").isMissingNode())
                .isTrue();

        assertThat(cluster.trimtab("pause", "--wait=false")).contains("No leader has confirmed it");

        controller = cluster.startController(FLAGS);
        cluster.await(
                "it leads",
                () -> assertThat(controller.metric("trimtab_leader")).isOne());
        cluster.trimtab("resume");
    }

    @Test
    void anUnreachableApiServerIsOneLineAndStatusOne() {
        int closed = cluster.sandbox().workspace().freePort();
        Path kubeconfig = cluster.sandbox().plane().writeKubeconfig("dead", "https://127.0.0.1:" + closed, "token");
        ChildProcess run =
                cluster.launchController(Map.of(), "--kubeconfig=" + kubeconfig).process();
        assertThat(run.awaitExit(Duration.ofMinutes(1))).isOne();
        assertThat(run.log())
                .hasLineCount(1)
                .startsWith("trimtab: cannot reach the API server at https://127.0.0.1:" + closed);
    }

    @Test
    void theDashboardShipsInTheProgram() {
        assertThat(List.of("/", "/assets/app.js", "/assets/uplot.js", "/assets/uplot.css", "/health-check"))
                .allSatisfy(path ->
                        assertThat(controller.get(path).status()).as(path).isEqualTo(200));
        assertThat(controller.get("/api/workloads").body())
                .contains("\"leader\"", "\"name\":\"web\"", "\"horizontal\"");
        assertThat(controller
                        .get("/api/object?kind=Deployment&namespace=default&name=web")
                        .body())
                .contains("history", "0.3");
    }

    private static void awaitMinimumOfShop(int replicas) {
        cluster.await(
                "the generated HPA's minimum",
                () -> assertThat(cluster.get("hpa", "ihpa-shop")
                                .at("/spec/minReplicas")
                                .asInt())
                        .isEqualTo(replicas));
    }

    private static String explanation(String kind, String name) {
        return controller.get("/api/explain?kind=" + kind + "&name=" + name).body();
    }
}
