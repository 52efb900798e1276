package dev.trimtab.scaler.nodes.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.model.Pod;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.cloud.ClusterApiCloud;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Pods;
import dev.trimtab.testing.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Each scenario has a pool of its own, and all are under way from the start. */
class NodeScalerIT {
    private static final String KIND = "MachineDeployment";
    static final String[] FLAGS = {
        "--scalers=nodes",
        "--cloud-provider=clusterapi",
        "--leader-elect=false",
        "--v=4",
        "--scan-interval=1s",
        "--scale-down-unneeded-time=2s",
        "--scale-down-delay-after-add=2s",
        "--scale-down-delay-after-failure=5s",
        "--scale-down-delay-type-local",
        "--unremovable-node-recheck-timeout=2s",
        "--node-delete-delay-after-taint=1s",
        "--max-pod-eviction-time=8s",
        "--max-drain-parallelism=5",
        "--node-deletion-delay-timeout=1h"
    };

    @AutoClose
    static TestCluster cluster;

    static Pools pools;
    static ClusterApiCloud cloud;
    static ControllerProcess controller;
    static List<String> stuckPods;
    static final AtomicInteger fewestReady = new AtomicInteger(4);

    @BeforeAll
    static void start() {
        cluster = TestCluster.start(new SandboxOptions().withoutCrds().withoutResourceMetrics());
        pools = new Pools(cluster);
        cloud = ClusterApiCloud.start(cluster.sandbox(), Duration.ofSeconds(1))
                .addGroup(KIND, "grow", 3, 5, 3, "4", "16Gi")
                .addGroup(KIND, "budget", 1, 2, 2, "4", "16Gi")
                .addGroup(KIND, "stuck", 1, 2, 2, "4", "16Gi");
        pools.deploy("grow", 5, "3");
        pools.deploy("budget", 4, "400m", "start-delay=2s");
        pools.budget("budget", "budget");
        pools.deploy("stuck", 2, "400m");
        cluster.awaitReadyPods("default", "app=budget", 4);
        stuckPods = cluster.awaitReadyPods("default", "app=stuck", 2).stream()
                .map(Fields::uid)
                .toList();
        giveStuckTwoBudgets();
        Informer<Pod> pods = cluster.sandbox().cluster().watch(Query.all(Kind.POD), Pods::read);
        cluster.await("the pods are listed", () -> assertThat(pods.synced()).isTrue());
        pods.listen(_ -> fewestReady.accumulateAndGet(
                (int) pods.all().stream()
                        .filter(pod -> "budget".equals(pod.labels().get("app")) && pod.ready() && pod.live())
                        .count(),
                Math::min));
        controller = cluster.startController(FLAGS);
    }

    /**
     * The Eviction API refuses a pod that has two budgets, however much they allow. Kubernetes updates only one of them
     * when such a pod becomes ready, so they come afterwards: one that allowed nothing would keep the drain from starting.
     */
    private static void giveStuckTwoBudgets() {
        awaitCount("Deployment", "stuck", "/status/readyReplicas", 2);
        for (String name : List.of("stuck-1", "stuck-2")) {
            pools.budget(name, "stuck");
            awaitCount("PodDisruptionBudget", name, "/status/disruptionsAllowed", 1);
        }
    }

    private static void awaitCount(String kind, String name, String field, int atLeast) {
        cluster.await(
                name + " has " + field,
                () -> assertThat(cluster.get(kind, "default/" + name).at(field).asInt())
                        .isGreaterThanOrEqualTo(atLeast));
    }

    @Test
    void aDrainEvictsNoFasterThanItsBudgetAllows() {
        cluster.await(
                "one node is left", () -> assertThat(pools.nodes("budget")).hasSize(1));

        assertThat(fewestReady).hasValue(3);
        cluster.awaitReadyPods("default", "app=budget", 4);
        assertThat(cloud.replicas(KIND, "budget")).isEqualTo(1);
        assertThat(controller.metric("cluster_autoscaler_evicted_pods_total", "succeeded"))
                .isGreaterThanOrEqualTo(2);
    }

    @Test
    void aPoolGrowsForPendingPodsAndReturnsThroughTheGates() {
        cluster.awaitReadyPods("default", "app=grow", 5);
        assertThat(cloud.replicas(KIND, "grow")).isEqualTo(5);
        cluster.await(
                "the status shows the target",
                () -> assertThat(pools.statusOf("grow")
                                .at("/health/cloudProviderTarget")
                                .asInt())
                        .isEqualTo(5));

        cluster.patch("Deployment", "default/grow", "{spec: {replicas: 2}}");
        cluster.await(
                "three nodes are left, and bear no mark",
                () -> assertThat(pools.nodes("grow"))
                        .hasSize(3)
                        .allSatisfy(node -> assertThat(node.taints()).isEmpty()));

        assertThat(cloud.replicas(KIND, "grow")).isEqualTo(3);
        assertThat(controller.metric("cluster_autoscaler_scaled_up_nodes_total"))
                .isEqualTo(2);
        assertThat(controller.metric("cluster_autoscaler_scaled_down_nodes_total", "empty"))
                .isGreaterThanOrEqualTo(2);
        assertThat(controller.metric("cluster_autoscaler_nodes_count", "state=\"ready\""))
                .isPositive();
        assertThat(controller.metric("cluster_autoscaler_function_duration_seconds_count", "main"))
                .isPositive();
        assertThat(controller.log())
                .contains("Starting main loop", "unremovable: cpu requested (75% of allocatable)", "was unneeded for");
        cluster.await("the Events are written", () -> {
            assertThat(cluster.eventReasons("ConfigMap", Pools.STATUS))
                    .contains("ScaledUpGroup", "ScaleDownEmpty", "ScaleDown");
            assertThat(cluster.list("Event", "default"))
                    .extracting(event -> event.path("reason").asText())
                    .contains("TriggeredScaleUp");
        });
    }

    @Test
    void noDrainBeginsForAPodUnderTwoBudgets() {
        cluster.await(
                "a node says why it stays",
                () -> assertThat(pools.nodes("stuck"))
                        .anySatisfy(node -> assertThat(controller
                                        .get("/api/explain?kind=node&name=" + node.name())
                                        .body())
                                .contains("more than one PodDisruptionBudget")));
        assertThat(pools.nodes("stuck"))
                .allSatisfy(node -> assertThat(cluster.eventReasons("Node", node.name()))
                        .doesNotContain("ScaleDown", "ScaleDownFailed"));

        assertThat(cluster.readyPods("default", "app=stuck"))
                .extracting(Fields::uid)
                .containsExactlyInAnyOrderElementsOf(stuckPods);
        assertThat(cloud.replicas(KIND, "stuck")).isEqualTo(2);
    }
}
