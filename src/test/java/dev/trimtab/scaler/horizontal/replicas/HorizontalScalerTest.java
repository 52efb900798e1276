package dev.trimtab.scaler.horizontal.replicas;

import static dev.trimtab.scaler.horizontal.replicas.Rig.CPU_50;
import static dev.trimtab.scaler.horizontal.replicas.Rig.QUEUE;
import static dev.trimtab.scaler.horizontal.spec.Status.Type.ABLE_TO_SCALE;
import static dev.trimtab.scaler.horizontal.spec.Status.Type.SCALED_TO_ZERO;
import static dev.trimtab.scaler.horizontal.spec.Status.Type.SCALING_ACTIVE;
import static dev.trimtab.scaler.horizontal.spec.Status.Type.SCALING_LIMITED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Usage;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import dev.trimtab.scaler.horizontal.spec.HorizontalConfig;
import dev.trimtab.scaler.horizontal.spec.HorizontalReason;
import dev.trimtab.scaler.horizontal.spec.Measurement;
import dev.trimtab.scaler.horizontal.spec.Status;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HorizontalScalerTest {
    private static final String PHP = "minReplicas: 1, maxReplicas: 5, metrics: [" + CPU_50 + "]";
    private static final String AT_ONCE = ", behavior: {scaleDown: {stabilizationWindowSeconds: 0}}";

    @Test
    void loadTakesPhpFromOneToFourToFiveAndItReturnsAfterTheWindow() {
        Rig rig = new Rig(1, PHP);
        assertThat(rig.pods(-1).pass()).isEqualTo(1);
        assertThat(rig.reasons()).containsExactly("FailedComputeMetricsReplicas", "FailedGetResourceMetric");
        assertThat(rig.pods(500).pass()).isEqualTo(4);
        assertThat(rig.condition(SCALING_LIMITED)).isEqualTo("True ScaleUpLimit");
        assertThat(rig.last.status().metrics()).containsExactly(new Measurement(250, 500L, null));
        assertThat(rig.pods(500, -1, -1, -1).pass()).isEqualTo(5);
        assertThat(Stream.of(372, 158, 130).map(used -> rig.load(used).pass())).containsOnly(5);
        assertThat(rig.condition(SCALING_LIMITED)).isEqualTo("True TooManyReplicas");

        assertThat(rig.passes(20, it -> it.load(0))).containsOnly(5);
        assertThat(rig.condition(ABLE_TO_SCALE)).isEqualTo("True ScaleDownStabilized");
        assertThat(rig.load(0).pass()).isEqualTo(1);
        assertThat(rig.last.outcome().message()).isEqualTo("New size: 1; reason: All metrics below target");
    }

    @Test
    void aHoldAtTheMaximumAfterTheLoadHasGoneNamesTheWindow() {
        Rig rig = new Rig(5, PHP);
        rig.load(500).pass();
        assertThat(rig.load(0).pass()).isEqualTo(5);
        assertThat(rig.reasons()).containsExactly("ScaleDownStabilized");
        assertThat(rig.last.outcome().nextChange()).isAfter(rig.now);
    }

    @Test
    void anEmptyBehaviorGoesStraightToFive() {
        assertThat(new Rig(1, PHP + ", behavior: {}").pods(500).pass()).isEqualTo(5);
    }

    @Test
    void policiesBoundEachPeriod() {
        Rig rig = new Rig(
                1,
                PHP + ", behavior: {scaleUp: {policies: [{type: Pods, value: 2, periodSeconds: 15}]},"
                        + " scaleDown: {stabilizationWindowSeconds: 60, policies: [{type: Percent, value: 50, periodSeconds: 30}]}}");
        assertThat(rig.passes(3, it -> it.load(500))).containsExactly(3, 5, 5);
        assertThat(rig.passes(5, it -> it.load(0))).containsExactly(5, 5, 5, 2, 2);
        assertThat(rig.reasons()).containsExactly("ScaleDownLimit");
        assertThat(rig.last.outcome().nextChange()).isEqualTo(rig.now);
        assertThat(rig.load(0).pass()).isEqualTo(1);
    }

    @Test
    void percentagesRoundAsUpstreamsDoublesDo() {
        String spec = "maxReplicas: 99, metrics: [" + QUEUE
                + "], behavior: {scaleUp: {policies: [{type: Percent, value: 10, periodSeconds: 15}]},"
                + " scaleDown: {stabilizationWindowSeconds: 0, policies: [{type: Percent, value: 80, periodSeconds: 15}]}}";
        assertThat(new Rig(50, spec).total(9900).pass()).isEqualTo(56);
        assertThat(new Rig(10, spec).total(0).pass()).isEqualTo(1);
    }

    @Test
    void selectPolicyChoosesAmongTheLimits() {
        assertThat(Stream.of("Max", "Min", "Disabled")
                        .map(select -> new Rig(
                                        10,
                                        "maxReplicas: 99, metrics: [" + QUEUE + "], behavior: {scaleUp: {selectPolicy: "
                                                + select + "}}")
                                .total(9000)
                                .pass()))
                .containsExactly(20, 14, 10);
    }

    @Test
    void theScaleUpWindowHoldsBackASpike() {
        Rig rig = new Rig(1, PHP + ", behavior: {scaleUp: {stabilizationWindowSeconds: 30}}");
        assertThat(rig.passes(2, it -> it.load(500))).containsOnly(1);
        assertThat(rig.reasons()).containsExactly("ScaleUpStabilized");
        assertThat(rig.load(500).pass()).isEqualTo(5);
    }

    @Test
    void withNoRequestNoMetricsApiOrNoLoadNothingChanges() {
        Rig rig = new Rig(1, PHP);
        assertThat(rig.passes(25, it -> it.load(0))).containsOnly(1);
        rig.view.usage(Usage.failed(rig.now, "the metrics API is down"));
        assertThat(rig.passWithoutPoll()).isEqualTo(1);
        assertThat(rig.condition(SCALING_ACTIVE)).isEqualTo("False FailedGetResourceMetric");
        rig.podSpec = "{containers: [{name: main}]}";
        assertThat(rig.load(900).pass()).isEqualTo(1);
        assertThat(rig.last.status().metrics()).containsExactly(Measurement.FAILED);
        assertThat(rig.last.decisions().getLast().message())
                .isEqualTo("failed to get cpu utilization: missing request for cpu in container main of Pod web-0");
    }

    @Test
    void aManualScaleIsOverwrittenButAManualZeroIsAPause() {
        Rig rig = new Rig(9, PHP);
        assertThat(rig.pass()).isEqualTo(5);
        assertThat(rig.last.outcome().message()).endsWith("Current number of replicas above Spec.MaxReplicas");
        rig.replicas = 0;
        assertThat(rig.pass()).isZero();
        assertThat(rig.condition(SCALING_ACTIVE)).isEqualTo("False ScalingDisabled");
    }

    @Test
    void aTargetThatWeScaledToZeroWakesForAMetricOrForARaisedMinimum() {
        String spec = "maxReplicas: 9, metrics: [" + QUEUE + "]" + AT_ONCE;
        Rig rig = new Rig(2, "minReplicas: 0, " + spec);
        assertThat(rig.total(0).pass()).isZero();
        assertThat(rig.condition(SCALED_TO_ZERO)).isEqualTo("True ScaledToZero");
        assertThat(List.of(
                        rig.total(0).pass(), rig.total(250).pass(), rig.total(0).pass()))
                .containsExactly(0, 3, 0);
        rig.autoscaler = Rig.autoscaler(Kind.HORIZONTAL_SCALER, "web", "web", "minReplicas: 2, " + spec, "{}");
        assertThat(rig.pass()).isEqualTo(2);
        assertThat(rig.condition(SCALED_TO_ZERO)).isEqualTo("False NotScaledToZero");
    }

    @Test
    void aSurgePodWithNoMetricsIsNotDemand() {
        assertThat(new Rig(1, "maxReplicas: 10").passes(5, it -> it.pods(10, -1)))
                .containsOnly(1);
    }

    @Test
    void onlyOwnedPodsCountUnlessStrictAndBothReportTheOverlap() {
        for (boolean strict : List.of(false, true)) {
            Rig rig = new Rig(3, "maxReplicas: 10, metrics: [" + Rig.cpu(30) + "]").load(120);
            Duration minutes = Duration.ofMinutes(5);
            rig.restart(new HorizontalConfig(
                    Duration.ofSeconds(15), 0.1, minutes, minutes, minutes, minutes, minutes, strict));
            IntStream.range(0, 3)
                    .forEach(_ -> rig.pod("other", 0, rig.running(Duration.ofHours(1), "True", Duration.ofHours(1))));
            assertThat(rig.pass()).isEqualTo(strict ? 3 : 6);
            assertThat(rig.last.decisions().getLast().reason()).isEqualTo(HorizontalReason.SELECTOR_OVERLAP);
            assertThat(rig.last.decisions().getLast().message()).contains("Deployment default/other");
        }
    }

    @Test
    void anOutageShrinksNothingAndARealZeroThenWaitsOutTheWindow() {
        Rig rig = new Rig(10, "minReplicas: 2, maxReplicas: 20, metrics: [" + QUEUE + "]");
        rig.total(1000).pass();
        assertThat(rig.passes(120, it -> it.reading = new AdapterReading.Failed("no series")))
                .containsOnly(10);
        assertThat(rig.condition(SCALING_ACTIVE)).isEqualTo("False FailedGetExternalMetric");
        assertThat(rig.passes(20, it -> it.total(0))).containsOnly(10);
        assertThat(rig.total(0).pass()).isEqualTo(2);
    }

    @Test
    void aFailingMetricBlocksScaleDownAndNeverScaleUp() {
        Rig rig = new Rig(4, "maxReplicas: 10, metrics: [" + QUEUE + "," + CPU_50 + "]" + AT_ONCE);
        assertThat(rig.load(200).pass()).isEqualTo(8);
        assertThat(rig.reasons()).containsExactly("SuccessfulRescale", "FailedGetExternalMetric");
        assertThat(rig.passes(30, it -> it.load(0))).containsOnly(8);
        assertThat(rig.last.outcome().message()).startsWith("invalid metrics (1 invalid out of 2), first error is: ");
    }

    @Test
    void aStaleSampleGrowsButDoesNotShrink() {
        Rig rig = new Rig(4, "maxReplicas: 10, metrics: [" + QUEUE + "]" + AT_ONCE);
        rig.reading = new AdapterReading.Total(0, rig.now.minusSeconds(301));
        assertThat(rig.pass()).isEqualTo(4);
        rig.reading = new AdapterReading.Total(600_000, rig.now.minusSeconds(301));
        assertThat(rig.pass()).isEqualTo(6);
    }

    @Test
    void onePollOfUsageShrinksOnlyOnce() {
        Rig rig = new Rig(4, PHP + AT_ONCE);
        assertThat(rig.load(50).pass()).isEqualTo(2);
        assertThat(rig.load(50).passWithoutPoll()).isEqualTo(2);
        assertThat(rig.pass()).isEqualTo(1);
    }

    @Test
    void aTargetIsRescaledOnceASyncPeriodAlsoAcrossARestart() {
        Rig rig = new Rig(4, PHP);
        rig.autoscaler = Rig.autoscaler(
                Kind.HORIZONTAL_SCALER, "web", "web", PHP, "{lastScaleTime: '" + rig.now.minusSeconds(5) + "'}");
        assertThat(rig.load(500).pass()).isEqualTo(4);
        assertThat(rig.last.outcome().nextChange()).isEqualTo(Rig.START.plusSeconds(10));
        assertThat(rig.pass()).isEqualTo(5);
    }

    @Test
    void theBrakesStopShrinkingAndNotGrowth() {
        Rig rig = new Rig(2, PHP + AT_ONCE);
        rig.brakes = () -> Optional.of(new Brakes.Brake(CommonReason.PAUSED, "Paused"));
        assertThat(List.of(rig.load(200).pass(), rig.load(0).pass())).containsExactly(4, 4);
        assertThat(rig.reasons()).containsExactly("Paused");
    }

    @Test
    void aScalerGivesWayToAnHpaAndStartsItsWindowWhenThatGoes() {
        Rig rig = new Rig(3, PHP);
        rig.others.add(Rig.autoscaler(Kind.HPA, "old", "web", PHP, "{}"));
        assertThat(rig.passes(30, it -> it.load(500))).containsOnly(3);
        assertThat(rig.condition(SCALING_ACTIVE)).isEqualTo("False TargetHasHpa");
        rig.others.clear();
        assertThat(rig.load(0).pass()).isEqualTo(3);
        assertThat(rig.reasons()).containsExactly("ScaleDownStabilized");
    }

    @Test
    void scalersThatShareATargetOrPodsAllStop() {
        Rig rig = new Rig(1, PHP).load(500);
        rig.others.add(Rig.autoscaler(Kind.HORIZONTAL_SCALER, "twin", "web", PHP, "{}"));
        assertThat(rig.pass()).isEqualTo(1);
        assertThat(rig.last.outcome().message())
                .isEqualTo("pods by selector app=web are controlled by multiple HPAs: [default/twin default/web]");

        rig.others.clear();
        Autoscaler wide = Rig.autoscaler(Kind.HORIZONTAL_SCALER, "wide", "other", PHP, "{}");
        rig.policy.evaluate(wide, new Scale(wide.target(), 1, 1, "app"), Map.of(), rig.now);
        assertThat(rig.pass()).isEqualTo(1);
        assertThat(rig.condition(SCALING_ACTIVE)).isEqualTo("False AmbiguousSelector");
        rig.policy.forget(wide.ref().id());
        assertThat(rig.pass()).isEqualTo(4);
    }

    @Test
    void aScaleNeedsASelectorThatParses() {
        Rig rig = new Rig(1, PHP).load(500);
        rig.selector = "";
        rig.pass();
        assertThat(rig.reasons()).containsExactly("FailedComputeMetricsReplicas", "SelectorRequired");
        rig.selector = "a b c";
        rig.pass();
        assertThat(rig.condition(SCALING_ACTIVE)).isEqualTo("False InvalidSelector");
    }

    @Test
    void aRefusedRescaleUsesUpNeitherThePeriodNorTheRate() {
        Rig rig = new Rig(1, "maxReplicas: 50, metrics: [" + QUEUE + "], behavior: {}").total(5000);
        Evaluation wanted = rig.policy.evaluate(
                rig.autoscaler, rig.scale(), Map.of(rig.autoscaler.fetched().getFirst(), rig.reading), rig.now);
        rig.last = rig.policy.rescaleFailed(rig.autoscaler, wanted, "forbidden");
        assertThat(rig.last.outcome().message()).startsWith("New size: 5").endsWith("; error: forbidden");
        assertThat(rig.condition(ABLE_TO_SCALE)).isEqualTo("False FailedUpdateScale");
        assertThat(rig.last.status().lastScaleTime()).isNull();
        assertThat(rig.pass()).isEqualTo(5);
    }

    @Test
    void anObserverDisagreesOnlyAfterASyncPeriod() {
        Rig rig = new Rig(1, PHP).load(500);
        rig.view.usage(new Usage(rig.now, rig.samples, null));
        Function<Integer, Autoscaler> hpa = desired ->
                Rig.autoscaler(Kind.HPA, "web", "web", PHP, "{currentReplicas: 1, desiredReplicas: " + desired + "}");
        BiFunction<Integer, Integer, Decision> said = (desired, second) -> rig.policy
                .shadow(hpa.apply(desired), rig.scale(), Map.of(), rig.now.plusSeconds(second))
                .decisions()
                .getLast();
        assertThat(List.of(said.apply(1, 0), said.apply(1, 15), said.apply(4, 16), said.apply(1, 17)))
                .extracting(Decision::reason)
                .doesNotContain(CommonReason.DISAGREES);
        Decision disagreement = said.apply(1, 33);
        assertThat(disagreement.reason().code()).isEqualTo("Disagrees");
        assertThat(disagreement.facts())
                .containsEntry("desiredReplicas", "4")
                .containsEntry("hpaDesiredReplicas", "1")
                .containsEntry("reason", "SuccessfulRescale");
    }

    @Test
    void statusIsDueAtOnceForAChangeOfSubstanceAndLateForWobble() {
        Rig rig = new Rig(5, PHP);
        Function<Integer, Status> at = used -> {
            rig.load(used).pass();
            return rig.last.status();
        };
        Status stored = at.apply(200);
        Function<Integer, Optional<Duration>> interval =
                used -> StatusPace.interval(rig.autoscaler, stored, at.apply(used), Duration.ofSeconds(15));
        assertThat(interval.apply(200)).isEmpty();
        assertThat(interval.apply(206).orElseThrow()).isBetween(Duration.ofMinutes(5), Duration.ofMinutes(10));
        assertThat(interval.apply(300)).contains(Duration.ofSeconds(30));
        assertThat(interval.apply(-1)).contains(Duration.ZERO);
    }

    @Test
    void aStepThatFinishesAnEarlierOneHasAReason() {
        Rig rig = new Rig(7, "maxReplicas: 30, metrics: [" + Rig.cpu(70) + "]");

        assertThat(rig.load(314).pass()).isEqualTo(14);
        assertThat(rig.load(140).pass()).isEqualTo(16);
        assertThat(rig.last.outcome().message())
                .startsWith("New size: 16; reason: cpu")
                .contains("was above target");
    }
}
