package dev.trimtab.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.sandbox.plane.AuditedWrite;
import dev.trimtab.sandbox.plane.Kube;
import dev.trimtab.testing.TestCluster;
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
        assertThat(cluster.controllerWrites())
                .extracting(AuditedWrite::resource)
                .contains("leases");
        assertThat(controller.stop()).isIn(0, 143);
    }
}
