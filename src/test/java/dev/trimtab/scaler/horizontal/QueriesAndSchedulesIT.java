package dev.trimtab.scaler.horizontal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.history.HistoryServer;
import dev.trimtab.lab.sandbox.history.RemoteWrite;
import dev.trimtab.testing.Manual;
import dev.trimtab.testing.TestCluster;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The manual's examples, with a real Prometheus. */
@Tag("native")
class QueriesAndSchedulesIT {
    /** What Prometheus stores when a series has gone. */
    private static final double STALE = Double.longBitsToDouble(0x7ff0000000000002L);

    private static final Duration A_FEW_PERIODS = Duration.ofSeconds(4);

    @AutoClose
    final TestCluster cluster =
            TestCluster.start(new SandboxOptions().withoutHpaController().withAuditLog());

    final HistoryServer prometheus = new HistoryServer(cluster.sandbox().workspace());

    private ControllerProcess start(String more) {
        return cluster.startController(
                "--scalers=horizontal",
                "--horizontal-pod-autoscaler-sync-period=1s",
                "--horizontal-pod-autoscaler-downscale-stabilization=1s",
                "--prometheus-url=" + prometheus.address(),
                "--prometheus-query-namespaces=default",
                more);
    }

    private void queue(double depth) {
        prometheus.write(RemoteWrite.series(
                Instant.now(), Duration.ZERO, _ -> depth, "__name__", "queue_depth", "queue", "mail"));
    }

    private void awaitReplicas(String name, int replicas) {
        cluster.await(
                name + " has " + replicas,
                () -> assertThat(cluster.replicas("default/" + name)).isEqualTo(replicas));
    }

    private void holdsAtFour(String cause) {
        cluster.await(
                cause,
                () -> assertThat(cluster.get("HorizontalScaler", "default/worker")
                                .at("/status/conditions")
                                .toString())
                        .contains(cause));
        cluster.stays(
                "the workers stay",
                A_FEW_PERIODS,
                () -> assertThat(cluster.replicas("default/worker")).isEqualTo(4));
    }

    @Test
    void aWorkerFollowsItsQueryToZeroAndBackAndHoldsThroughFailuresAndFreezes() {
        cluster.addNodes(1);
        cluster.apply(TestCluster.deployment("worker", 0, "{}") + Manual.example("queries.md"));
        cluster.apply(TestCluster.deployment("web", 1, "{requests: {cpu: 100m}}") + Manual.example("schedules.md"));
        cluster.apply(Manual.example("schedules.md")
                .replace("name: web", "name: typo")
                .replace("Zurich", "Zurick"));
        cluster.patch(
                "HorizontalScaler",
                "default/web",
                "{spec: {schedules: [{name: always, start: '* * * * *', end: '0 0 29 2 *', timeZone: Europe/Zurich, minReplicas: 5}]}}");
        queue(40);

        ControllerProcess observer = start("--observe");
        cluster.await(
                "the observer decides",
                () -> assertThat(observer.decisions())
                        .filteredOn(decision -> decision.action().equals("scale-up"))
                        .hasSize(2));
        observer.stop();
        assertThat(cluster.controllerWrites()).isEmpty();

        start("--v=2");
        awaitReplicas("worker", 4);
        awaitReplicas("web", 5);
        cluster.await("the status and the refusal", () -> {
            assertThat(cluster.get("HorizontalScaler", "default/web")
                            .at("/status/openWindow/name")
                            .asText())
                    .isEqualTo("always");
            assertThat(cluster.events("HorizontalScaler", "default/typo").toString())
                    .contains("spec.schedules[0].timeZone");
        });
        queue(STALE);
        holdsAtFour("empty answer");

        assertThat(cluster.trimtab("pause", "--schedule=* * * * *", "--for=1h", "--time-zone=Asia/Tokyo"))
                .contains("in force until");
        queue(0);
        holdsAtFour("a freeze at '* * * * *' in Asia/Tokyo");
        cluster.trimtab("pause");
        assertThat(cluster.trimtab("resume")).contains("again to remove that too");
        assertThat(cluster.trimtab("resume")).contains("freeze is removed");
        awaitReplicas("worker", 0);

        queue(40);
        awaitReplicas("worker", 4);
        prometheus.process().kill();
        holdsAtFour("cannot read from Prometheus");
        cluster.patch("HorizontalScaler", "default/worker", "{spec: {fallback: {replicas: 6, afterSeconds: 2}}}");
        awaitReplicas("worker", 6);
    }
}
