package dev.trimtab.scaler.predictive.publishing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.scaler.predictive.PredictiveScaler;
import dev.trimtab.scaler.predictive.forecast.Forecast;
import dev.trimtab.scaler.predictive.forecast.Forecaster;
import dev.trimtab.scaler.predictive.forecast.Series;
import dev.trimtab.scaler.predictive.source.Subjects;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PredictiveScalerTest {
    private static final Instant NOW = Instant.parse("2026-03-10T08:52:00Z");
    private static final Key KEY = new Key("shop", "ihpa-web-cpu");
    private static final Ref TARGET = new Ref("apps/v1", "Deployment", new Key("shop", "web"), "");
    private static final String DEPLOYMENT = """
            {kind: Deployment, metadata: {namespace: shop, name: web, uid: d}, spec: {replicas: 2, selector: {}, template: {spec: {containers: [{name: a, resources: {requests: {cpu: 200m}}}]}}}}
            """;

    /** 0.75 cores from 09:00 to 09:30 each day, and 0.15 otherwise. */
    private static final Knowledge TRAINED =
            trained(second -> Math.floorMod(second - 9 * 3600, 86_400) < 1800 ? 0.75 : 0.15, 7);

    private ClusterView view = Views.of(DEPLOYMENT);
    private Brakes brakes = Brakes.RELEASED;

    @Test
    void theHighestValueInsideTheGapIsPublished() {
        assertThat(decide(5, TRAINED, ForecastResult.NONE, NOW).minReplicas()).isEqualTo(2);
        assertThat(decide(10, TRAINED, ForecastResult.NONE, NOW).minReplicas()).isEqualTo(8);
        assertThat(decide(120, TRAINED, ForecastResult.NONE, NOW).minReplicas())
                .as("a peak that is over when the gap ends")
                .isEqualTo(8);
    }

    @Test
    void aForecastIsRecordedOnlyWhenItsReplicasChange() {
        ForecastResult first = decide(10, TRAINED, ForecastResult.NONE, NOW);
        Decision again =
                decide(10, TRAINED, first, NOW.plusSeconds(30)).decisions().getFirst();

        assertThat(first.decisions().getFirst().action()).isEqualTo(Action.FORECAST);
        assertThat(again.action()).isEqualTo(Action.HOLD);
        assertThat(again.related()).containsExactly(TARGET);
        assertThat(again.facts())
                .containsKeys("lower", "upper")
                .containsEntry("actual", "0.15")
                .containsEntry("replicas", "8");
        assertThat(Double.parseDouble(again.facts().get("forecast"))).isCloseTo(0.75, within(0.02));
    }

    @Test
    void adjustFollowsTheRecentLevelAndRawDoesNot() {
        Knowledge busy = TRAINED.observed(List.of(new MetricSample(NOW, 0.55)));
        ForecastPlan raw = plan(new Estimation(KEY, Subjects.CPU_50, true, Duration.ofMinutes(5), Training.DEFAULT));

        assertThat(decide(5, busy, ForecastResult.NONE, NOW).minReplicas()).isEqualTo(6);
        assertThat(policy().decide(raw, _ -> busy, ForecastResult.NONE, NOW).minReplicas())
                .isEqualTo(2);
    }

    @Test
    void theFirstMinuteOfARushDoesNotCallItOff() {
        Instant rush = Instant.parse("2026-03-10T09:00:00Z");
        Instant now = rush.plusSeconds(30);
        Knowledge starting = TRAINED.observed(List.of(
                new MetricSample(rush.minusSeconds(300), 0.15),
                new MetricSample(rush, 0.15),
                new MetricSample(now, 0.21)));

        assertThat(decide(5, starting, ForecastResult.NONE, now).minReplicas()).isEqualTo(8);
    }

    @Test
    void aFailingProviderLowersNothingForAnHourAndThenBlocksNothing() {
        ForecastResult verdict = decide(10, TRAINED, ForecastResult.NONE, NOW);
        Knowledge failing = TRAINED.failed(NOW, "HTTP 429");
        for (int minute = 1; minute < 60; minute++) {
            verdict = decide(10, failing, verdict, NOW.plusSeconds(60L * minute));
            assertThat(verdict.minReplicas()).isEqualTo(8);
            assertThat(verdict.expected()).isNull();
            assertThat(verdict.decisions().getFirst().reason()).isEqualTo(PredictiveReason.METRIC_UNAVAILABLE);
        }
        assertThat(decide(10, failing, verdict, NOW.plusSeconds(3600)).minReplicas())
                .isEqualTo(2);
    }

    @Test
    void anEmptyHistoryDoesNotReplaceAModel() {
        Knowledge retrained = trained(TRAINED, Series.empty(Knowledge.STEP));

        assertThat(decide(10, retrained, ForecastResult.NONE, NOW).minReplicas())
                .isEqualTo(8);
    }

    @Test
    void tooLittleHistoryPublishesNothingAndSaysHowMuchIsMissing() {
        Series sixHours = Series.of(NOW.minusSeconds(6 * 3600), Knowledge.STEP, new double[72]);
        ForecastResult verdict = decide(10, trained(Knowledge.NONE, sixHours), ForecastResult.NONE, NOW);

        assertThat(verdict.published()).isEmpty();
        assertThat(verdict.minReplicas()).isEqualTo(2);
        assertThat(verdict.decisions().getFirst().message()).contains("18h0m0s is missing");
    }

    @Test
    void aNewLeaderKeepsTheLastValueUntilItExpires() {
        ForecastResult last = decide(10, TRAINED, ForecastResult.NONE, NOW);
        ForecastResult kept = decide(10, Knowledge.NONE, last, NOW.plusSeconds(200));

        assertThat(kept.minReplicas()).isEqualTo(8);
        assertThat(decide(10, Knowledge.NONE, kept, NOW.plusSeconds(301)).published())
                .isEmpty();
    }

    @Test
    void aPauseStopsAForecastFromFallingButNotFromRising() {
        brakes = () -> Optional.of(new Brakes.Brake(CommonReason.PAUSED, "Paused"));
        ForecastResult high = decide(10, TRAINED, decide(5, TRAINED, ForecastResult.NONE, NOW), NOW);
        ForecastResult held = decide(5, TRAINED, high, NOW);

        assertThat(held.minReplicas()).isEqualTo(8);
        assertThat(held.decisions().getFirst().reason()).isEqualTo(CommonReason.PAUSED);
    }

    @Test
    void podsAreExpectedANodesBootAheadAtTheirAdmittedSize() {
        view = Views.of(DEPLOYMENT + pod("old", "08:00", "200m") + pod("new", "08:30", "300m"));
        ForecastResult verdict = decide(5, TRAINED, ForecastResult.NONE, NOW);

        assertThat(verdict.minReplicas()).isEqualTo(2);
        assertThat(verdict.expected().count())
                .as("0.75 cores at 150m a pod, less the two that exist")
                .isBetween(3, 4);
        assertThat(verdict.expected().shape().requests().cpuMillis()).isEqualTo(300);
        assertThat(verdict.expected().shape().bound()).isFalse();
        assertThat(decide(5, TRAINED, ForecastResult.NONE, NOW.plusSeconds(16 * 60))
                        .expected())
                .as("with an old reading")
                .isNull();
    }

    @Test
    void aWorkloadThatWasScaledToZeroExpectsNoPods() {
        view = Views.of(DEPLOYMENT.replace("replicas: 2", "replicas: 0"));

        assertThat(decide(10, TRAINED, ForecastResult.NONE, NOW).expected()).isNull();
    }

    @Test
    void anyForecastStaysWithinTheDeclaredRangeAndWhatAnHpaCanRead() {
        Knowledge huge = table(ForecastTable.row(NOW, 1e300, 0, 1e301));
        Knowledge negative = table(ForecastTable.row(NOW, -5, -9, -1));

        assertThat(decide(5, huge, ForecastResult.NONE, NOW).minReplicas()).isEqualTo(10);
        assertThat(Subjects.CPU_50.inTwinUnits(1e300).milli()).isLessThan(Long.MAX_VALUE);
        assertThat(decide(5, negative, ForecastResult.NONE, NOW)
                        .published()
                        .get(KEY)
                        .forecast()
                        .value())
                .isZero();
    }

    @Test
    void anImagesRowsAreCorrectedUpwardsOnlyAndBeyondTheirBand() {
        Knowledge rows = table(ForecastTable.row(NOW, 10, 8, 12), ForecastTable.row(NOW.plusSeconds(300), 20, 16, 24));
        ToDoubleFunction<Double> published =
                actual -> decide(5, rows.observed(List.of(new MetricSample(NOW, actual))), ForecastResult.NONE, NOW)
                        .published()
                        .get(KEY)
                        .forecast()
                        .value();

        assertThat(published.applyAsDouble(3.0)).isEqualTo(20);
        assertThat(published.applyAsDouble(11.0)).isEqualTo(22);
        assertThat(published.applyAsDouble(42.0)).isEqualTo(54);
        assertThat(decide(5, rows, ForecastResult.NONE, NOW.plusSeconds(601)).published())
                .as("once every row is overdue")
                .isEmpty();
    }

    @Test
    void aChartHasThePastAndTheHoursAhead() {
        ForecastCurve curve = ForecastCurve.of(estimation(5), TRAINED, NOW, Duration.ofHours(1));

        assertThat(curve.actuals()).hasSize(12);
        assertThat(curve.ahead())
                .hasSize(13)
                .filteredOn(row -> row.value() > 0.5)
                .hasSize(6);
    }

    private ForecastResult decide(int gapMinutes, Knowledge known, ForecastResult last, Instant now) {
        return policy().decide(plan(estimation(gapMinutes)), _ -> known, last, now);
    }

    private PredictiveScaler policy() {
        return new PredictiveScaler(PredictiveScaler.Config.DEFAULT, view, brakes);
    }

    private static Estimation estimation(int gapMinutes) {
        return new Estimation(KEY, Subjects.CPU_50, false, Duration.ofMinutes(gapMinutes), Training.DEFAULT);
    }

    private static ForecastPlan plan(Estimation estimation) {
        return new ForecastPlan(
                new Ref("", "IHPA", TARGET.key(), "i"), new ForecastPlan.Scaling(TARGET, 2, 10), List.of(estimation));
    }

    private static Knowledge trained(LongToDoubleFunction load, int days) {
        long start = NOW.getEpochSecond() / 300 * 300 - days * 86_400L;
        double[] values = IntStream.range(0, days * 288)
                .mapToDouble(i -> load.applyAsDouble(start + 300L * i))
                .toArray();
        return trained(Knowledge.NONE, Series.of(Instant.ofEpochSecond(start), Knowledge.STEP, values))
                .observed(List.of(new MetricSample(NOW, load.applyAsDouble(NOW.getEpochSecond()))));
    }

    private static Knowledge table(Forecast... rows) {
        NavigableMap<Instant, Forecast> byTime = new TreeMap<>();
        Stream.of(rows).forEach(row -> byTime.put(row.time(), row));
        return Knowledge.NONE.stored(new ForecastTable(byTime), NOW);
    }

    private static String pod(String name, String created, String cpu) {
        return """
                ---
                kind: Pod
                metadata: {namespace: shop, name: %s, creationTimestamp: '2026-03-10T%s:00Z', ownerReferences: [{kind: Deployment, name: web, controller: true}]}
                spec: {nodeName: one, containers: [{name: a, resources: {requests: {cpu: %s}}}]}
                """.formatted(name, created, cpu);
    }

    private static Knowledge trained(Knowledge before, Series history) {
        return before.trained(Forecaster.DEFAULT.fit(history), history, NOW);
    }
}
