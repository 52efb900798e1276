package dev.trimtab.scaler.predictive.forecast;

import static dev.trimtab.scaler.predictive.forecast.Synthetic.daily;
import static dev.trimtab.scaler.predictive.forecast.Synthetic.day;
import static dev.trimtab.scaler.predictive.forecast.Synthetic.series;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangePointsTest {
    private static List<Instant> changes(Series series) {
        return new ChangePoints(series, ChangePointConfig.DEFAULT).all();
    }

    @ParameterizedTest
    @CsvSource({"5, 3.3, 2, 0", "5, 2.6, 0.4, 0", "5, 3.5, 1, 50", "5, 1.5, 1, 100", "1, 3.3, 2, 0", "60, 3.5, 2, 0"})
    void aLevelShiftIsFoundWithTheDefaults(int stepMinutes, double at, double factor, double offset) {
        Series series = series(
                Duration.ofMinutes(stepMinutes),
                7,
                0.05,
                1,
                day -> day < at ? daily(day) : daily(day) * factor + offset);
        assertThat(changes(series))
                .singleElement()
                .satisfies(time -> assertThat(time).isBetween(day(at - 0.01), day(at + 0.05)));
    }

    @Test
    void aShiftIsFoundInAWeeklyCycle() {
        assertThat(changes(series(21, 0.05, day -> Synthetic.weekly(day) * (day < 15.4 ? 1 : 2.5))))
                .singleElement()
                .satisfies(time -> assertThat(time).isBetween(day(15.39), day(15.45)));
    }

    @Test
    void theHistoryBeforeTheLatestChangeIsDropped() {
        Series series = series(10, 0.03, day -> day < 3 ? 400 : day < 7.5 ? Synthetic.rush(day) : 30);
        assertThat(changes(series)).hasSize(2);
        Model model = (Model) Forecaster.DEFAULT.fit(series);
        assertThat(model.changePoint().orElseThrow()).isBetween(day(7.49), day(7.52));
        assertThat(model.given(series).at(day(10.38)).raw())
                .as("the old rush hour")
                .isCloseTo(30, withinPercentage(10));
    }

    @Test
    void noStretchOfAWeeklyCycleHasAChange() {
        Series weeks = series(29, 0.05, Synthetic::weekly);
        for (double first = 0; first < 7; first += 0.5) {
            for (int days : new int[] {3, 7, 8, 9, 14, 21}) {
                assertThat(changes(weeks.from(day(first)).until(day(first + days))))
                        .as("%d days from day %s", days, first)
                        .isEmpty();
            }
        }
    }

    @Test
    void noiseTrendsRushesSurgesAndGapsAreNoChange() {
        assertThat(List.of(
                        series(7, 0.3, _ -> 100),
                        series(7, 0, _ -> 0),
                        series(7, 0.02, day -> 100 + 40 * day),
                        series(7, 0.05, Synthetic::rush),
                        series(7, 0.05, day -> daily(day) * (day > 2 && day < 3.2 ? 4 : 1)),
                        series(7, 0.05, day -> day > 2 && day < 4 ? Double.NaN : daily(day))))
                .allSatisfy(series -> assertThat(changes(series)).isEmpty());
    }

    @Test
    void aChangeThatWouldLeaveLessThanADayIsScoredButNotCut() {
        Series series = series(3.6, 0.05, day -> day < 3.1 ? 100 : 300);
        List<ChangePoints.Score> scores = new ChangePoints(series, ChangePointConfig.DEFAULT).scores();
        assertThat(scores.getLast().time()).isEqualTo(series.end());
        assertThat(scores.getLast().value()).isGreaterThan(0.9);
        assertThat(scores.getFirst().value()).isLessThan(0.1);
        assertThat(changes(series)).isEmpty();
    }

    @Test
    void theThresholdDecidesHowSmallAChangeCounts() {
        Series series = series(7, 0.01, day -> day < 3 ? 100 : 115);
        assertThat(changes(series)).isEmpty();
        assertThat(new ChangePoints(series, new ChangePointConfig(20, 100, 50, 5, 50, 5, 288)).all())
                .hasSize(1);
    }

    @Test
    void moreFeaturesThanTheMatricesHaveAreAllowed() {
        Series series = series(7, 0.01, day -> day < 3 ? 100 : 300);
        assertThat(new ChangePoints(series, new ChangePointConfig(50, 1, 3, 50, 1, 50, 288)).all())
                .containsExactly(day(3));
    }
}
