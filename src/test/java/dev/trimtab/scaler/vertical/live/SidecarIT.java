package dev.trimtab.scaler.vertical.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Pods;
import dev.trimtab.testing.TestCluster;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A native sidecar, with the real API server's rules for admission and for resizes. */
class SidecarIT {
    @AutoClose
    final TestCluster cluster = TestCluster.start(new SandboxOptions().withoutHpaController());

    @Test
    void itIsSampledAdmittedAndResizedInPlaceLikeAnyContainerAndAPlainInitContainerIsNot() {
        cluster.addNodes(1);
        cluster.apply(TestCluster.deployment(
                        "web",
                        2,
                        "{requests: {cpu: 10m, memory: 10Mi}}",
                        "cpu=100m",
                        "memory=20Mi",
                        "cpu.proxy=500m",
                        "memory.proxy=20Mi")
                + """
          initContainers:
            - {name: setup, image: app, resources: {requests: {cpu: 10m}}}
            - {name: proxy, image: app, restartPolicy: Always, resources: {requests: {cpu: 10m, memory: 10Mi}}}
    ---
    {apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {namespace: default, name: web},
      spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, updatePolicy: {updateMode: InPlaceOrRecreate}}}
    """);
        List<String> first = cluster.awaitReadyPods("default", "app=web", 2).stream()
                .map(Fields::uid)
                .toList();
        cluster.startController(
                "--scalers=vertical", "--metrics-interval=1s", "--recommender-interval=1s", "--updater-interval=1s");

        awaitSized(2);
        assertThat(cluster.readyPods("default", "app=web"))
                .extracting(Fields::uid)
                .containsExactlyElementsOf(first);

        cluster.patch("VerticalPodAutoscaler", "web", "{spec: {updatePolicy: {updateMode: Initial}}}");
        cluster.patch("Deployment", "web", "{spec: {replicas: 3}}");
        awaitSized(3);
        assertThat(cluster.readyPods("default", "app=web"))
                .anyMatch(pod ->
                        pod.at("/metadata/annotations/vpaUpdates").asText().contains("init container 1: "));
    }

    private void awaitSized(int pods) {
        cluster.await(
                "the sidecars' size",
                () -> assertThat(
                                cluster.readyPods("default", "app=web").stream().map(Pods::read))
                        .hasSize(pods)
                        .allSatisfy(pod -> assertThat(pod.spec().initContainers())
                                .extracting(container -> container.requests().cpuMillis())
                                .containsExactly(10L, 587L)));
    }
}
