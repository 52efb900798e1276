package dev.trimtab.scaler.vertical;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a recommendation may rest on, and how much of it shrinking needs. */
class EvidenceTest {
    private static final String LARGE = "{requests: {cpu: 100m, memory: 2Gi}, limits: {memory: 2Gi}}";

    private final Rehearsal rehearsal = new Rehearsal(VerticalConfig.DEFAULT, false, 50);

    @ParameterizedTest
    @ValueSource(strings = {"Recreate", "InPlaceOrRecreate"})
    void nothingIsLoweredWithoutADayOfHistory(String mode) {
        rehearsal.deploy(2, LARGE).now = rehearsal.now.plus(Duration.ofHours(25));
        rehearsal.vpa("updatePolicy: {updateMode: " + mode + "}").cpu = 80;
        Instant begun = rehearsal.now;

        rehearsal.run(23 * 60);
        assertThat(rehearsal.advice().target().memoryBytes()).isEqualTo(250L << 20);
        assertThat(rehearsal.commands).isEmpty();
        assertThat(rehearsal
                        .scaler
                        .admit(rehearsal.newPod())
                        .orElseThrow()
                        .sized()
                        .spec()
                        .containers()
                        .getFirst()
                        .limits())
                .hasToString("memory 2Gi");
        assertThat(rehearsal.decisions)
                .anySatisfy(decision -> assertThat(decision.message())
                        .contains("Shrinking can begin at " + begun.plus(Duration.ofDays(1))));

        rehearsal.run(65);
        assertThat(rehearsal.pods()).allMatch(pod -> pod.requests().memoryBytes() == 250L << 20);
        assertThat(rehearsal.reasons()).doesNotContain("NotEnoughHistory");
    }

    @Test
    void growthNeedsNoHistoryAndLowersNothingElse() {
        rehearsal.deploy(2, LARGE).vpa("").cpu = 1000;
        rehearsal.run(10);
        assertThat(rehearsal.requests("cpu")).containsOnly("1168m");
        assertThat(rehearsal.requests("memory")).containsOnly("2Gi");
    }

    @Test
    void whatWasRaisedIsNotLoweredAgainWithinThatDay() {
        rehearsal.deploy(2, LARGE).vpa("").cpu = 1000;
        rehearsal.run(3).cpu = 200;
        rehearsal.run(600);
        assertThat(rehearsal.advice().target().cpuMillis()).isLessThan(300);
        assertThat(rehearsal.requests("cpu")).containsOnly("1168m");
        assertThat(rehearsal
                        .scaler
                        .admit(rehearsal.newPod())
                        .orElseThrow()
                        .sized()
                        .spec()
                        .requests()
                        .cpuMillis())
                .isEqualTo(1168);
    }

    @Test
    void timeWithoutSamplesIsNoHistory() {
        rehearsal.deploy(2, LARGE).vpa("").cpu = 80;
        rehearsal.run(2).now = rehearsal.now.plus(Duration.ofDays(2));
        assertThat(rehearsal.run(10).commands).isEmpty();
    }

    @Test
    void anotherRecommendersValuesAreAppliedAsTheyAre() {
        assertThat(rehearsal
                        .deploy(2, LARGE)
                        .fixed("Recreate", "{memory: 300Mi}")
                        .run(5)
                        .requests("memory"))
                .containsOnly("300Mi");
    }

    @Test
    void aSampleBeyondItsNodeIsDropped() {
        rehearsal.deploy(1, LARGE).vpa("updatePolicy: {updateMode: 'Off'}").cpu = 80;
        rehearsal.run(1).memory = Long.MAX_VALUE;
        assertThat(rehearsal.run(1).advice().target().memoryBytes()).isEqualTo(250L << 20);
    }

    @Test
    void aContainerThatThePodsNoLongerHaveIsNotRecommendedFor() {
        rehearsal.deploy(1, LARGE).vpa("updatePolicy: {updateMode: 'Off'}").cpu = 80;
        rehearsal.run(2).deploy(0, LARGE).deployContainers(1, "{name: renamed}").run(2);
        assertThat(rehearsal.vpa().status().recommendation().containers()).doesNotContainKey("main");
    }

    @Test
    void aReplacementThatNeverBecomesReadyEndsTheRoundAndSaysSo() {
        rehearsal.deploy(10, LARGE).fixed("Recreate", "{cpu: 200m}").becomesReady = false;
        rehearsal.run(12);
        assertThat(rehearsal.evictions()).isEqualTo(5);
        assertThat(rehearsal.decisions)
                .anySatisfy(decision ->
                        assertThat(decision.message()).contains("expected a Ready pod with cpu 200m", "is not Ready"));
        assertThat(rehearsal.run(600).evictions()).isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void podsInAnOutOfMemoryLoopAreRescuedThoughNoneServes(int replicas) {
        rehearsal.becomesReady = false;
        rehearsal
                .deploy(replicas, "{requests: {memory: 500Mi}, limits: {memory: 500Mi}}")
                .vpa("");
        rehearsal.pods().forEach(rehearsal::oomKill);
        rehearsal.becomesReady = true;
        assertThat(rehearsal.run(2).pods())
                .hasSize(replicas)
                .allMatch(pod -> pod.ready() && pod.requests().memoryBytes() > 500L << 20);
    }
}
