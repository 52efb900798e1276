package dev.trimtab.scaler.horizontal.replicas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.scaler.horizontal.spec.HorizontalConfig;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where Kubernetes' own controller is known to be wrong, and what a pause or a revert does to a count. */
class SoundCountsTest {
    private static final HorizontalConfig STRICT = new HorizontalConfig(
            Duration.ofSeconds(15),
            0.1,
            Duration.ZERO,
            Duration.ofMinutes(5),
            Duration.ofSeconds(30),
            Duration.ofMinutes(5),
            Duration.ZERO,
            true);
    private static final String VALUE = Rig.QUEUE.replace("AverageValue, averageValue", "Value, value");
    private static final String AT_ONCE = "behavior: {scaleDown: {stabilizationWindowSeconds: 0}}, ";

    @Test
    void podsThatHaveEndedPlayNoPart() {
        Rig rig = rig(4, Rig.CPU_50).load(200);
        IntStream.range(0, 4)
                .forEach(_ -> rig.pod(
                        "web",
                        -1,
                        new PodStatus(PodStatus.Phase.SUCCEEDED, null, null, null, null, null, "", List.of())));
        assertThat(rig.proposed()).isEqualTo(8);
    }

    @Test
    void aMetricAboveItsTargetNeverLowersReplicas() {
        Rig unready = rig(10, VALUE).pods(1, 1).total(150);
        IntStream.range(0, 8)
                .forEach(_ ->
                        unready.pod("web", 1, unready.running(Duration.ofHours(1), "False", Duration.ofMinutes(1))));
        assertThat(unready.proposed()).isEqualTo(10);
        unready.restart(STRICT);
        assertThat(unready.proposed()).isEqualTo(3);

        assertThat(rig(10, Rig.CPU_50).pods(150, 150).proposed())
                .as("a quota keeps eight pods from being created")
                .isEqualTo(10);
    }

    @Test
    void aRolloutAloneChangesNothing() {
        Rig average = rig(20, Rig.QUEUE).load(1).total(2000);
        average.surge = 2;
        assertThat(average.proposed()).isEqualTo(20);

        Rig belowTarget = rig(25, Rig.CPU_50).load(85);
        belowTarget.replicas = 20;
        assertThat(belowTarget.proposed()).isEqualTo(20);
    }

    @Test
    void aPauseNeverBlocksTheBounds() {
        Rig rig = new Rig(8, "maxReplicas: 2, metrics: [" + Rig.CPU_50 + "]").load(100);
        rig.brakes = () -> Optional.of(new Brakes.Brake(CommonReason.PAUSED, "Paused"));
        assertThat(rig.pass()).isEqualTo(2);
    }

    @Test
    void aPausedWorkloadGrowsAndDoesNotShrink() {
        Rig rig = rig(4, Rig.CPU_50);
        annotate(rig, "paused: 'true'");
        assertThat(rig.load(10).pass()).isEqualTo(4);
        assertThat(rig.reasons()).contains("Paused");
        assertThat(rig.load(200).pass()).isEqualTo(8);
    }

    @ParameterizedTest
    @CsvSource({"2,2", "30,30", "0,1", "500,100"})
    void aFixedCountHoldsWhateverTheLoadWithinTheBounds(int wanted, int held) {
        Rig rig = rig(4, Rig.CPU_50);
        annotate(rig, "paused-replicas: '" + wanted + "'");
        assertThat(rig.passes(3, it -> it.load(200))).containsOnly(held);
    }

    @Test
    void aCountThatIsAlwaysSetBackIsWrittenLessAndLessOften() {
        Rig rig = rig(2, Rig.CPU_50);
        List<Integer> counts = rig.passes(120, it -> {
            it.replicas = 2;
            it.load(200);
        });
        assertThat(counts.subList(0, 3))
                .containsOnly(4, 2)
                .filteredOn(count -> count == 4)
                .hasSizeGreaterThan(1);
        assertThat(counts.subList(60, 120)).filteredOn(count -> count == 4).hasSizeBetween(2, 3);
    }

    private static Rig rig(int replicas, String metrics) {
        return new Rig(replicas, AT_ONCE + "maxReplicas: 100, metrics: [" + metrics + "]");
    }

    private static void annotate(Rig rig, String annotation) {
        Views.put(
                rig.view,
                Json.documents("{kind: Deployment, metadata: {namespace: default, name: web, annotations: {trimtab.dev/"
                                + annotation + "}}}")
                        .getFirst());
    }
}
