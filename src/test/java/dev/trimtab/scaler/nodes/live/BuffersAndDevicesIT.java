package dev.trimtab.scaler.nodes.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.cloud.ClusterApiCloud;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.testing.Manual;
import dev.trimtab.testing.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The manual's examples, with Kubernetes' own scheduler and claim controller. The test plays the device driver. */
@Tag("native")
class BuffersAndDevicesIT {
    private static final String KIND = "MachineDeployment";
    private static final String CAPACITY = "capacity.cluster-autoscaler.kubernetes.io/";
    private static final List<String> FLAGS = List.of(
            "--scalers=nodes",
            "--cloud-provider=clusterapi",
            "--leader-elect=false",
            "--capacity-buffer-controller-enabled",
            "--capacity-buffer-pod-injection-enabled",
            "--scan-interval=500ms",
            "--scale-down-unneeded-time=1s",
            "--scale-down-delay-after-add=1s",
            "--unremovable-node-recheck-timeout=1s",
            "--node-delete-delay-after-taint=0s");
    private static final Duration A_WHILE = Duration.ofSeconds(5);

    @AutoClose
    final TestCluster cluster = TestCluster.start(
            new SandboxOptions().withoutCrds().withoutResourceMetrics().withAuditLog());

    final Pools pools = new Pools(cluster);
    final ClusterApiCloud cloud = ClusterApiCloud.start(cluster.sandbox(), Duration.ofSeconds(1));

    private ControllerProcess start(String more) {
        return cluster.startController(
                Stream.concat(FLAGS.stream(), Stream.of(more)).toArray(String[]::new));
    }

    private void restsAt(String pool, int nodes) {
        cluster.await(
                pool + " has " + nodes,
                () -> assertThat(pools.nodes(pool)).hasSize(nodes).allMatch(node -> node.has("Ready")));
        cluster.stays(
                pool + " rests",
                A_WHILE,
                () -> assertThat(cloud.replicas(KIND, pool)).isEqualTo(nodes));
    }

    @Test
    void aBurstFindsRoomWhichIsBoughtAgainWithinTheQuota() {
        cloud.addGroup(KIND, "web", 1, 6, 1, "4", "16Gi");
        pools.deploy("web", 2, "1900m");
        ControllerProcess controller = start("--v=2");
        cluster.await(
                "the CRD",
                () -> assertThat(Kube.holds(cluster.get("crd", Kind.CAPACITY_BUFFER.toString()), "Established"))
                        .isTrue());
        cluster.await("the buffer is accepted", () -> cluster.apply(Manual.example("buffers.md")));
        restsAt("web", 2);
        assertThat(cluster.list("Pod", "default")).hasSize(2);
        assertThat(controller
                        .get("/api/explain?kind=capacitybuffer&namespace=default&name=web")
                        .body())
                .contains("Room is kept for 2 of 2");

        cluster.patch("Deployment", "default/web", "{spec: {replicas: 4}}");
        cluster.awaitReadyPods("default", "app=web", 4);
        restsAt("web", 3);
        assertThat(cluster.list("Event", "default"))
                .extracting(event -> event.path("reason").asText())
                .doesNotContain("FailedScheduling");

        cluster.apply(
                "{apiVersion: v1, kind: ResourceQuota, metadata: {namespace: default, name: q}, spec: {hard: {pods: 4}}}");
        cluster.await("the room goes", () -> {
            assertThat(pools.nodes("web")).hasSize(2);
            JsonNode buffer = cluster.get("CapacityBuffer", "default/web");
            assertThat(buffer.at("/status/replicas").asInt(-1)).isZero();
            assertThat(Kube.holds(buffer, "LimitedByQuotas")).isTrue();
        });
    }

    @Test
    void aClaimBuysADeviceNodeFromZeroWhichIsWaitedForAndStaysUntilItIsIdle() {
        cloud.addGroup(KIND, "plain", 1, 3, 1, "4", "16Gi").addGroup(KIND, "gpu", 0, 3, 0, "4", "16Gi");
        cluster.annotate(KIND, "default/gpu", CAPACITY + "dra-driver", "gpu.example.com");
        cluster.annotate(KIND, "default/gpu", CAPACITY + "gpu-count", "2");
        cluster.apply(Manual.example("devices.md"));

        ControllerProcess observer = start("--observe");
        cluster.await("the observer's plan", () -> assertThat(observer.log()).contains("/gpu size to 1 instead of 0"));
        observer.stop();
        assertThat(cluster.controllerWrites()).isEmpty();

        ControllerProcess controller = start("--v=2");
        restsAt("gpu", 1);
        String node = pools.nodes("gpu").getFirst().name();
        cluster.apply("""
                {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: %1$s}, spec: {driver: gpu.example.com, nodeName: %1$s,
                  pool: {name: %1$s, generation: 1, resourceSliceCount: 1},
                  devices: [{name: a, attributes: {type: {string: gpu}}}, {name: b, attributes: {type: {string: gpu}}}]}}
                """.formatted(node));
        cluster.awaitReadyPods("default", "app=inference", 2);
        cluster.await(
                "the node says why it stays",
                () -> assertThat(controller
                                .get("/api/explain?kind=node&name=" + node)
                                .body())
                        .contains("UsesDevice"));

        cluster.patch("Deployment", "default/inference", "{spec: {replicas: 0}}");
        cluster.await("the idle node goes", () -> assertThat(pools.nodes("gpu")).isEmpty());
        assertThat(cloud.replicas(KIND, "plain")).isOne();
    }
}
