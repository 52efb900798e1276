package dev.trimtab.scaler.horizontal.replicas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trimtab.core.coordination.ExpectedPods;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import dev.trimtab.scaler.horizontal.spec.HorizontalConfig;
import dev.trimtab.scaler.horizontal.spec.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FloorsTest {
    private static final String AT_ONCE = "behavior: {scaleDown: {stabilizationWindowSeconds: 0}}, ";

    private static String office(String zone) {
        return "schedules: [{name: office, start: '0 8 * * *', end: '0 18 * * *', timeZone: " + zone
                + ", minReplicas: 5}]";
    }

    private static Rig scheduled(int replicas, String schedules) {
        return new Rig(replicas, AT_ONCE + "minReplicas: 0, maxReplicas: 8, metrics: [], " + schedules);
    }

    @ParameterizedTest
    @CsvSource({
        "Europe/Zurich, 2026-03-28",
        "Europe/Zurich, 2026-10-24",
        "America/New_York, 2026-03-07",
        "America/New_York, 2026-10-31",
        "Australia/Lord_Howe, 2026-04-03",
        "Australia/Lord_Howe, 2026-10-02",
        "Asia/Kolkata, 2026-03-28"
    })
    void theFloorFollowsTheLocalClockAcrossItsChangeAndAcrossRestarts(String zone, String day) {
        Rig rig = scheduled(0, office(zone));
        Instant start = Instant.parse(day + "T00:00:00Z");
        for (int step = 0; step < 3 * 96; step++) {
            rig.now = start.plus(Duration.ofMinutes(15L * step));
            int hour = rig.now.atZone(ZoneId.of(zone)).getHour();
            if (step % 7 == 0) {
                rig.restart(HorizontalConfig.DEFAULTS);
            }
            assertThat(rig.pass()).as("at %s", rig.now).isEqualTo(hour >= 8 && hour < 18 ? 5 : 0);
        }
    }

    @Test
    void theHighestOpenWindowCountsWithinTheMaximumAndBothWindowsAreShown() {
        Rig rig = scheduled(0, """
                schedules: [{name: day, start: '0 8 * * *', end: '0 18 * * *', minReplicas: 2},
                  {name: lunch, start: '0 11 * * *', end: '0 13 * * *', minReplicas: 50},
                  {name: night, start: '0 22 * * *', end: '0 2 * * *', minReplicas: 1}]""".replace('\n', ' '));
        assertThat(rig.pass()).isEqualTo(8);
        assertThat(rig.last.outcome().message()).contains("while schedule lunch is open");
        assertThat(rig.last.status().windows().next())
                .isEqualTo(new Schedule.Window(
                        "night", 1, Instant.parse("2025-01-01T22:00:00Z"), Instant.parse("2025-01-02T02:00:00Z")));
        assertThat(Decision.nextChange(rig.last.decisions())).contains(Instant.parse("2025-01-01T13:00:00Z"));
    }

    @Test
    void metricsAddToAFloorAndNeverGoBelowIt() {
        Rig rig = new Rig(5, AT_ONCE + "maxReplicas: 10, metrics: [" + Rig.QUEUE + "], " + office("UTC"));
        assertThat(List.of(rig.total(700).pass(), rig.total(100).pass())).containsExactly(7, 5);
    }

    @Test
    void aTargetThatWasStoppedByHandStaysStoppedAndExpectsNothing() {
        Rig rig = new Rig(0, "maxReplicas: 10, " + office("UTC"));
        assertThat(rig.pass()).isZero();
        rig.now = Instant.parse("2025-01-02T07:55:00Z");
        rig.pods(1).pass();
        assertThat(rig.policy.expected(rig.autoscaler, rig.last, rig.now)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"07:49, 0", "07:51, 4", "08:01, 0"})
    void theMissingPodsAreExpectedShortlyBeforeAWindow(String time, int pods) {
        Rig rig = new Rig(1, "maxReplicas: 10, metrics: [], " + office("UTC"));
        rig.now = LocalDateTime.parse("2025-01-02T" + time).toInstant(ZoneOffset.UTC);
        rig.pods(1).pass();
        assertThat(rig.policy
                        .expected(rig.autoscaler, rig.last, rig.now)
                        .map(ExpectedPods::count)
                        .orElse(0))
                .isEqualTo(pods);
    }

    @ParameterizedTest
    @CsvSource({
        "0 8 * * *, 0 25 * * *, UTC, end",
        "soon, 0 9 * * *, UTC, start",
        "0 8 * * *, 0 9 * * *, Europe/Zürich, timeZone",
        "0 8 * * *, 0  8 * * *, UTC, end"
    })
    void aBadScheduleIsRefusedWithItsField(String start, String end, String zone, String field) {
        assertThatThrownBy(() -> scheduled(
                        1,
                        "schedules: [{name: a, start: '" + start + "', end: '" + end + "', timeZone: " + zone
                                + ", minReplicas: 1}]"))
                .hasMessageStartingWith("spec.schedules[0]." + field + ": ");
    }

    private static Rig withFallback(int replicas, String metrics) {
        return new Rig(
                replicas,
                "minReplicas: 0, maxReplicas: 10, fallback: {replicas: 3, afterSeconds: 30}, metrics: [" + metrics
                        + "]");
    }

    @Test
    void theFallbackComesAfterItsWaitAndOnlyAddsReplicas() {
        assertThat(withFallback(0, Rig.QUEUE).passes(4, _ -> {})).containsExactly(0, 0, 3, 3);
        assertThat(withFallback(6, Rig.QUEUE).passes(4, _ -> {})).containsOnly(6);
    }

    @Test
    void oneMetricThatWorksOrOneGoodAnswerKeepsTheFallbackAway() {
        assertThat(withFallback(2, Rig.QUEUE + ", " + Rig.CPU_50).passes(5, rig -> rig.load(10)))
                .containsOnly(2);
        Rig rig = withFallback(1, Rig.QUEUE);
        AdapterReading failed = rig.reading;
        rig.passes(2, _ -> {});
        rig.total(100).pass();
        rig.reading = failed;
        assertThat(rig.passes(3, _ -> {})).containsExactly(1, 1, 3);
    }

    @Test
    void theWaitForTheFallbackSurvivesARestart() {
        Rig rig = withFallback(1, Rig.QUEUE);
        rig.passes(2, _ -> {});
        Autoscaler old = rig.autoscaler;
        rig.autoscaler =
                new Autoscaler(old.ref(), 1, old.target(), 0, 10, old.metrics(), null, old.floors(), rig.last.status());
        rig.restart(HorizontalConfig.DEFAULTS);
        assertThat(rig.pass()).isEqualTo(3);
    }
}
