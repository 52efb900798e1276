package dev.trimtab.tools.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Pod;
import dev.trimtab.testing.Manual;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Schedules and buffers, on nodes that hold four pods and take three minutes to boot. */
class HeadroomTest {
    private static final String BUFFERS =
            "--capacity-buffer-controller-enabled, --capacity-buffer-pod-injection-enabled";

    private static Play play(String flags, String objects) {
        return Play.coordinated("""
                start: 2026-03-30T04:00:00Z
                duration: 16h
                flags: [%s]
                nodeGroups: [{name: pool, cpu: 4, memory: 16Gi, min: 1, max: 10, bootTime: 3m}]
                load: [{workload: web, podCpu: 10m}]
                """.formatted(flags) + objects);
    }

    private static String buffer(String spec) {
        return Play.object("{kind: CapacityBuffer, metadata: {name: spare}, spec: {%s}}", spec);
    }

    private static String floor(int replicas) {
        return Play.object(
                "{kind: HorizontalScaler, metadata: {name: web}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 4, maxReplicas: 20, metrics: [], schedules: [{name: a, start: '0 6 * * *', end: '0 9 * * *', minReplicas: %d}]}}",
                replicas);
    }

    @ParameterizedTest
    @CsvSource({"--provision-ahead, 5", "'', 4"})
    void aWindowsNodesAreReadyWhenItOpensOnlyIfTheyAreOrderedAhead(String flags, int placed) {
        Play play = play(flags, Play.deployment("web", 1, "1") + Manual.example("schedules.md"));
        assertThat(play.until("1h45m").nodes()).isOne();
        assertThat(play.until("2h1m").pods("web"))
                .hasSize(5)
                .filteredOn(Pod::bound)
                .hasSize(placed);
        assertThat(play.until("13h").pods("web")).hasSize(1);
        assertThat(play.nodes()).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", --consolidate, --expander=price"})
    void aBurstIsScheduledAtOnceAndTheRoomIsBoughtAgainAndKept(String more) {
        Play play = play(
                BUFFERS + more,
                Play.deployment("web", 4, "1")
                        + floor(8)
                        + buffer("scalableRef: {apiGroup: apps, kind: Deployment, name: web}, replicas: 4"));
        assertThat(play.until("1h45m").nodes()).isEqualTo(2);
        assertThat(play.until("2h1m").pods("web")).hasSize(8).allMatch(Pod::bound);
        assertThat(play.until("4h").nodes()).isEqualTo(3);
        assertThat(play.until("16h").nodes()).isEqualTo(2);
        assertThat(play.taken(Scaler.NODES, Action.SCALE_UP))
                .filteredOn(order -> order.reason().code().equals("ScaledUpGroup"))
                .hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            scalableRef: {kind: Deployment, name: web}, percentage: 110              | 3
            scalableRef: {kind: Deployment, name: web}, percentage: 110, replicas: 9 | 4
            scalableRef: {kind: Deployment, name: web}, replicas: 9, limits: {cpu: 4} | 2
            podTemplateRef: {name: big}, replicas: 2                                 | 3
            podTemplateRef: {name: big}, limits: {cpu: 10}                           | 4
            podTemplateRef: {name: big}, limits: {memory: 1Gi}                       | 1
            podTemplateRef: {name: gone}, replicas: 2                                | 1
            podTemplateRef: {name: big}, replicas: 2, provisioningStrategy: standby  | 1
            """)
    void theCountIsTheLargerOfReplicasAndPercentageWithinTheLimitsAndThenTheClusterRests(String spec, int nodes) {
        Play play = play(
                BUFFERS,
                Play.deployment("web", 4, "1") + buffer(spec)
                        + "\n---\n{kind: PodTemplate, metadata: {name: big}, template: {spec: {containers: [{name: main, resources: {requests: {cpu: 3}}}]}}}");
        play.until("10m").until("2h", () -> assertThat(play.nodes()).isEqualTo(nodes));
    }

    @Test
    void aBufferBuysNothingWithoutTheFlags() {
        assertThat(play("", Play.deployment("web", 4, "1") + Manual.example("buffers.md"))
                        .until("30m")
                        .nodes())
                .isOne();
    }
}
