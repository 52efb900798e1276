package dev.trimtab.scaler.vertical;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Resources;
import dev.trimtab.scaler.vertical.recommender.Advisor;
import dev.trimtab.scaler.vertical.recommender.Checkpoint;
import dev.trimtab.scaler.vertical.recommender.RecommenderConfig;
import dev.trimtab.scaler.vertical.recommender.UsageHistory;
import dev.trimtab.scaler.vertical.spec.VpaStatus;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecommendingTest {
    private static final String HAMSTER = "{requests: {cpu: 100m, memory: 50Mi}, limits: {cpu: 400m, memory: 100Mi}}";
    private static final String OFF = "updatePolicy: {updateMode: 'Off'}";

    private final Rehearsal cluster = new Rehearsal();

    @Test
    void theHamsterGets587mOnePodAnIntervalAndItsBoundsCloseIn() {
        cluster.cpu = 500;
        cluster.deploy(2, HAMSTER)
                .vpa(
                        "resourcePolicy: {containerPolicies: [{containerName: '*', minAllowed: {cpu: 100m, memory: 50Mi}, maxAllowed: {cpu: 1, memory: 500Mi}}]}");

        assertThat(cluster.run(1).requests("cpu")).containsExactly("100m", "587m");
        assertThat(cluster.run(1).requests("cpu")).containsExactly("587m", "587m");
        assertThat(cluster.pods().getFirst().spec().containers().getFirst().limits())
                .hasToString("cpu 2348m, memory 500Mi");

        cluster.run(144);
        assertThat(cluster.advice().lowerBound()).hasToString("cpu 575m, memory 250Mi");
        assertThat(cluster.advice().upperBound()).hasToString("cpu 1, memory 250Mi");
        assertThat(cluster.evictions()).isEqualTo(2);
    }

    @Test
    void oneSampleIsTakenInAnIntervalHoweverOftenUsageIsPolled() {
        cluster.cpu = 500;
        cluster.deploy(1, HAMSTER).vpa(OFF);
        for (int poll = 0; poll <= 40; poll++) {
            cluster.measure();
            cluster.pass();
            cluster.now = cluster.now.plusSeconds(15);
        }
        assertThat(cluster.scaler.startAdvisor(cluster.vpa()).history().save().values())
                .extracting(Checkpoint::samples)
                .containsExactly(11L);
    }

    @Test
    void aPollIsWantedOnceAnIntervalAndSoonerOnlyForPodsThatHaveNoSampleYet() {
        Advisor advisor = cluster.vpa(OFF).scaler.startAdvisor(cluster.vpa());
        cluster.measure();
        cluster.pass();
        assertThat(advisor.wantsPoll(cluster.now)).as("with no pods").isFalse();
        cluster.deploy(1, HAMSTER).pass();
        assertThat(advisor.wantsPoll(cluster.now))
                .as("with a pod that has not been sampled")
                .isTrue();
        cluster.cpu = 500;
        cluster.measure();
        cluster.pass();
        assertThat(advisor.wantsPoll(cluster.now)).isFalse();
        assertThat(advisor.wantsPoll(cluster.now.plusSeconds(60))).isTrue();
    }

    @Test
    void withoutMetricsNothingIsRecommended() {
        cluster.deploy(2, HAMSTER).vpa("").run(3);

        assertThat(cluster.vpa().status().recommendation().isEmpty()).isTrue();
        assertThat(cluster.reasons()).contains("NoMetrics");
        assertThat(cluster.commands).isEmpty();
    }

    @Test
    void aTargetThatCannotBeResolvedForAPassLosesNoHistory() {
        UsageHistory past = new UsageHistory(RecommenderConfig.DEFAULT);
        IntStream.range(0, 14)
                .forEach(day -> past.add(cluster.now.minus(Duration.ofDays(14 - day)), "old", "main", 500, 2L << 30));
        past.retainPods(_ -> false);
        Checkpoint saved = requireNonNull(past.save().get("main"));
        cluster.cpu = 500;
        cluster.memory = 300 << 20;
        Advisor advisor = cluster.vpa(OFF).scaler.startAdvisor(cluster.vpa());
        advisor.restore("main", saved, false, cluster.now);

        cluster.run(1);
        assertThat(cluster.vpa().status().condition("ConfigUnsupported")).isPresent();
        assertThat(cluster.advice().target().memoryBytes()).isGreaterThan(2L << 30);

        cluster.deploy(2, HAMSTER).run(5);
        assertThat(cluster.vpa().status().condition("ConfigUnsupported")).isEmpty();
        assertThat(cluster.advice().target().memoryBytes()).isGreaterThan(2L << 30);
        assertThat(advisor.history().save().values())
                .extracting(Checkpoint::firstSample)
                .containsExactly(saved.firstSample());
    }

    @Test
    void upstreamsTargetSurvivesThoughItsCheckpointLacksTodaysPeak() {
        cluster.cpu = 500;
        cluster.deploy(4, HAMSTER)
                .vpa(
                        "app",
                        OFF,
                        "{recommendation: {containerRecommendations: [{containerName: main, target: {memory: 920733364}, uncappedTarget: {memory: 920733364}}]}}");
        Checkpoint.Weights none = new Checkpoint.Weights(null, 0, Map.of());
        cluster.scaler
                .startAdvisor(cluster.vpa())
                .restore("main", new Checkpoint(none, none, null, null, 0), true, cluster.now);

        assertThat(cluster.run(3).advice().target())
                .returns(920_733_364L, Resources::memoryBytes)
                .hasToString("cpu 587m, memory 879Mi");
    }

    @Test
    void noTargetFallsWhileHistoryIsMissing() {
        cluster.cpu = 500;
        cluster.deploy(2, HAMSTER)
                .vpa(
                        "app",
                        OFF,
                        "{recommendation: {containerRecommendations: [{containerName: main, target: {cpu: 100m, memory: 2Gi}}]}}");
        cluster.scaler.startAdvisor(cluster.vpa()).incomplete(true);

        assertThat(cluster.run(2).advice().target()).hasToString("cpu 587m, memory 2Gi");
    }

    @Test
    void anOomKillBeforeAnySampleCountsEvenIfThePodHasGone() {
        cluster.deploy(2, "{requests: {memory: 500Mi}, limits: {memory: 500Mi}}")
                .vpa("");
        Pod victim = cluster.pods().getFirst();
        cluster.oomKill(victim);
        cluster.view.pods().put(victim.key(), null);

        cluster.pass();

        assertThat(cluster.advice().target().memoryBytes()).isGreaterThanOrEqualTo(600L << 20);
        assertThat(cluster.scaler
                        .admit(cluster.newPod())
                        .orElseThrow()
                        .sized()
                        .spec()
                        .requests())
                .isEqualTo(cluster.advice().target());
    }

    @Test
    void aVpaOfAnotherRecommenderKeepsItsStatus() {
        cluster.cpu = 500;
        VpaStatus before =
                cluster.deploy(2, HAMSTER).fixed("Initial", "{cpu: 200m}").vpa().status();

        assertThat(cluster.run(2).vpa().status()).isEqualTo(before);
    }

    @Test
    void anObserverSaysWhereItDisagrees() {
        Rehearsal observer = new Rehearsal(Rehearsal.AT_ONCE, true, 50);
        observer.cpu = 500;
        observer.deploy(2, HAMSTER)
                .vpa(
                        "app",
                        OFF,
                        "{recommendation: {containerRecommendations: [{containerName: main, target: {cpu: 200m}}]}}")
                .measure();

        observer.pass();
        assertThat(observer.decisions)
                .filteredOn(decision -> decision.reason() == CommonReason.DISAGREES)
                .singleElement()
                .satisfies(decision -> assertThat(decision.message()).contains("cpu 200m", "cpu 587m"));
        observer.pass();
        assertThat(observer.reasons()).doesNotContain("Disagrees");
    }
}
