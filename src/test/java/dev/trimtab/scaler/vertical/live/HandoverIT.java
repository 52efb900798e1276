package dev.trimtab.scaler.vertical.live;

import static dev.trimtab.scaler.vertical.live.Scenario.CHECKPOINT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.testing.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One installation beside upstream's VPA, taking over from it, and stopping. */
@Tag("native")
class HandoverIT {

    @AutoClose
    static TestCluster cluster;

    static ControllerProcess controller;
    static Scenario history;
    static Instant started;
    static String firstSample;

    @BeforeAll
    static void start() {
        started = Instant.ofEpochSecond(Instant.now().getEpochSecond());
        firstSample = started.minus(Duration.ofDays(14)).toString();
        cluster = TestCluster.start(new SandboxOptions().withAuditLog());
        cluster.addNodes(2);
        cluster.apply("""
                apiVersion: coordination.k8s.io/v1
                kind: Lease
                metadata: {namespace: kube-system, name: vpa-admission-controller}
                spec: {holderIdentity: upstream, leaseDurationSeconds: 3600, renewTime: "%s"}
                """.formatted(started.toString().replace("Z", ".000000Z")));
        history = Scenario.in(cluster, "history")
                .deploy(2, "{requests: {cpu: 587m, memory: 2430Mi}}", "cpu=500m", "memory=300Mi")
                .vpa("Recreate", "");
        history.checkpoint("app", "v3", started);
        controller = cluster.startController(
                "--scalers=vertical",
                "--metrics-interval=1s",
                "--recommender-interval=1s",
                "--updater-interval=1s",
                "--checkpoints-gc-interval=2s");
    }

    @Test
    void upstreamsHistoryIsTakenOverOnceItHasGoneAndOutlivesARestart() {
        nothingIsWrittenWhileUpstreamRuns();
        theHistoryIsTakenOverAndNoPodIsEvicted();
        aRestartKeepsTheHistoryAndAStopSavesIt();
    }

    private static void nothingIsWrittenWhileUpstreamRuns() {
        cluster.await(
                "standing down",
                () -> assertThat(controller.get("/api/decisions").body()).contains("StandingDown"));
        cluster.stays(
                "no write",
                Duration.ofSeconds(3),
                () -> assertThat(history.writes()).isEmpty());
    }

    private static void theHistoryIsTakenOverAndNoPodIsEvicted() {
        history.awaitUids(2);
        cluster.delete("Lease", "kube-system/vpa-admission-controller");
        cluster.await(
                "a newer checkpoint",
                () -> assertThat(saved().path("totalSamplesCount").asInt()).isGreaterThan(40_000));

        assertThat(saved().path("firstSampleStart").asText()).isEqualTo(firstSample);
        cluster.await("a recommendation", () -> assertThat(writtenTargets()).isNotEmpty());
        assertThat(writtenTargets()).allMatch(target -> Fields.resources(target).memoryBytes() >= 2L << 30);
        assertThat(history.evictions()).isEmpty();
    }

    private static void aRestartKeepsTheHistoryAndAStopSavesIt() {
        controller.stop();
        int samples = saved().path("totalSamplesCount").asInt();
        controller =
                cluster.startController("--scalers=vertical", "--metrics-interval=1s", "--recommender-interval=100h");
        cluster.await(
                "the first pass",
                () -> assertThat(controller.metric("trimtab_vertical_target", "namespace=\"history\""))
                        .isPositive());

        cluster.delete(CHECKPOINT, "history/app-main");
        controller.stop();

        assertThat(saved().path("totalSamplesCount").asInt()).isGreaterThanOrEqualTo(samples);
        assertThat(saved().path("firstSampleStart").asText()).isEqualTo(firstSample);
        assertThat(Fields.resources(history.advice().path("target")).memoryBytes())
                .isGreaterThan(2L << 30);
        assertThat(history.evictions()).isEmpty();
    }

    private static List<JsonNode> writtenTargets() {
        return history.writes().stream()
                .map(write -> write.body().at("/status/recommendation/containerRecommendations/0/target"))
                .filter(JsonNode::isObject)
                .toList();
    }

    private static JsonNode saved() {
        return cluster.get(CHECKPOINT, "history/app-main").path("status");
    }
}
