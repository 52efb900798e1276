package dev.trimtab.tools.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.WorkloadKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A single replica under {@code minAvailable: 1}, which takes three minutes to start. */
class SurgeTest {
    private static final String BUDGET = Play.object(
            "{kind: PodDisruptionBudget, metadata: {name: shop}, spec: {minAvailable: 1, selector: {matchLabels: {app: shop}}}}");

    private static Play resized(String flags, String strategy, String cpu) {
        return Play.coordinated("""
    duration: 2h
    flags: [%s]
    nodeGroups: [{name: pool, cpu: 4, memory: 16Gi, min: 1, max: 1}]
    load: [{workload: shop, podCpu: 100m, podMemory: 100Mi, startup: 3m}]
    ---
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: shop}, spec: {replicas: 1, strategy: {%s}, selector: {matchLabels: {app: shop}},
      template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, resources: {requests: {cpu: 1}}}]}}}}
    """.formatted(flags, strategy) + BUDGET + Play.vpaAt("shop", "Recreate", cpu));
    }

    private static Play neverWithoutAReadyPod(Play play) {
        return play.until("2h", () -> {
            assertThat(play.ready("shop")).isPositive();
            assertThat(play.simulation
                            .world()
                            .view()
                            .workloads(WorkloadKind.DEPLOYMENT)
                            .all())
                    .allMatch(deployment -> deployment.replicas() == 1);
        });
    }

    @Test
    void itIsResizedWithNoGapAndItsReplicasNeverChange() {
        assertThat(neverWithoutAReadyPod(resized("--surge", "", "2")).pods("shop"))
                .singleElement()
                .satisfies(pod -> assertThat(pod.requests().cpuMillis()).isEqualTo(2000));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"''|''", "--surge|type: Recreate", "--surge|rollingUpdate: {maxSurge: 0, maxUnavailable: 1}"})
    void itStaysAsItIsUnlessBothTheFlagAndItsStrategyAllowASecondPod(String flags, String strategy) {
        Play play = resized(flags, strategy, "2");
        play.until(
                "2h",
                () -> assertThat(play.pods("shop"))
                        .singleElement()
                        .satisfies(pod -> assertThat(pod.requests().cpuMillis()).isEqualTo(1000)));
    }

    @Test
    void aReplacementThatFindsNoRoomIsGivenUpAndSeldomTriedAgain() {
        Play play = neverWithoutAReadyPod(resized("--surge", "", "3500m"));

        assertThat(play.pods("shop")).singleElement().matches(pod -> !pod.surging());
        assertThat(play.taken(Scaler.VERTICAL, Action.ROLL_BACK)).hasSizeLessThanOrEqualTo(3);
    }

    @Test
    void itLeavesAnUnneededNodeWithNoGap() {
        Play play = neverWithoutAReadyPod(Play.coordinated(
                """
    duration: 2h
    flags: [--surge]
    nodeGroups: [{name: pool, cpu: 4, memory: 16Gi, min: 1, size: 2, max: 2}]
    load: [{workload: shop, podCpu: 100m, startup: 3m}]
    """ + Play.deployment("shop", 1, "1") + Play.deployment("other", 1, "2500m") + BUDGET));

        assertThat(play.nodes()).isOne();
        assertThat(play.pods("shop")).hasSize(1);
    }
}
