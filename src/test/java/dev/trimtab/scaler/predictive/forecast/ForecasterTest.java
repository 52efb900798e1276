package dev.trimtab.scaler.predictive.forecast;

import static dev.trimtab.scaler.predictive.forecast.Synthetic.MONDAY;
import static dev.trimtab.scaler.predictive.forecast.Synthetic.STEP;
import static dev.trimtab.scaler.predictive.forecast.Synthetic.day;
import static dev.trimtab.scaler.predictive.forecast.Synthetic.series;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForecasterTest {
    private static final Duration TEN_MINUTES = Duration.ofMinutes(10);
    private static final Duration HOUR = Duration.ofHours(1);

    private static Model fit(Series history) {
        return (Model) Forecaster.DEFAULT.fit(history);
    }

    @ParameterizedTest
    @CsvSource({"5, 0, 5", "5, 0.05, 5", "5, 0.05, 10", "1, 0.05, 5"})
    void aHalfHourRushIsForecastSharply(int stepMinutes, double noise, int leadMinutes) {
        Series series = series(Duration.ofMinutes(stepMinutes), 8, noise, 1, Synthetic::rush);
        Model model = fit(series.until(day(7)));
        Instant nine = day(7).plus(Duration.ofHours(9));
        for (int minute : new int[] {-10, -5, 0, 5, 25, 30, 35}) {
            Instant time = nine.plusSeconds(60L * minute);
            Forecast forecast = model.given(series.until(time.minusSeconds(60L * leadMinutes)))
                    .at(time);
            boolean rush = minute >= 0 && minute < 30;
            assertThat(forecast.value())
                    .as("minute %d", minute)
                    .isCloseTo(rush ? 500 : 100, withinPercentage(rush ? 10 : 25));
            assertThat(forecast.raw()).isCloseTo(rush ? 500 : 100, withinPercentage(10));
        }
    }

    @Test
    void aPeakInsideTheGapIsHeld() {
        Series history = series(7.37, 0, Synthetic::rush);
        Outlook outlook = fit(history).given(history);
        assertThat(outlook.at(history.end().plus(HOUR)).value()).isCloseTo(100, withinPercentage(5));
        assertThat(outlook.highest(history.end(), HOUR).value()).isCloseTo(500, withinPercentage(5));
    }

    @Test
    void theLatestLevelMovesTheValueButNotTheProfile() {
        Series series = series(7.1, 0.02, day -> day < 7.05 ? 100 : 300);
        Forecast forecast =
                fit(series.until(day(7))).given(series).at(series.end().plus(TEN_MINUTES));
        assertThat(forecast.value()).isCloseTo(300, withinPercentage(10));
        assertThat(forecast.raw()).isCloseTo(100, withinPercentage(5));
    }

    @Test
    void aGapIsNotZeroLoad() {
        Series series = series(7, 0.02, day -> day % 1 > 0.4 && day % 1 < 0.5 ? Double.NaN : 100);
        Forecast forecast = fit(series).given(Series.empty(STEP)).at(day(7.45));
        assertThat(forecast.value()).isCloseTo(100, withinPercentage(5));
        assertThat(forecast.raw()).isCloseTo(100, withinPercentage(5));
    }

    @Test
    void tooLittleHistorySaysHowMuchIsMissingAndGapsDoNotCount() {
        assertThat(Forecaster.DEFAULT.fit(series(2, 0, day -> day % 1 < 0.25 ? 1 : Double.NaN)))
                .isInstanceOfSatisfying(
                        Fit.TooShort.class, fit -> assertThat(fit.missing()).hasHours(12));
        assertThat(Forecaster.DEFAULT.fit(Series.empty(STEP)))
                .isEqualTo(new Fit.TooShort(Duration.ZERO, Duration.ofDays(1)));
    }

    @Test
    void oneWeekIsEnoughForWeeklySeasonalityAndDailyIgnoresIt() {
        Series week = series(7, 0.02, Synthetic::weekly);
        assertThat(raw(Seasonality.WEEKLY, week, day(9.5))).isCloseTo(150, withinPercentage(10));
        assertThat(raw(Seasonality.WEEKLY, week, day(12.5))).isCloseTo(60, withinPercentage(15));
        assertThat(raw(Seasonality.DAILY, week, day(12.5))).isEqualTo(raw(Seasonality.DAILY, week, day(9.5)));
    }

    @Test
    void autoFindsTheWeek() {
        Series weeks = series(21, 0.02, Synthetic::weekly);
        assertThat(raw(Seasonality.AUTO, weeks, day(23.5))).isCloseTo(150, withinPercentage(10));
        assertThat(raw(Seasonality.AUTO, weeks, day(26.5))).isCloseTo(60, withinPercentage(15));
    }

    @Test
    void yearlySeasonalityRecallsLastYearsSale() {
        Series year = series(HOUR, 366, 0.02, 1, day -> day >= 10 && day < 11 ? 300 : 100);
        assertThat(raw(Seasonality.YEARLY, year, day(374.5))).isCloseTo(300, withinPercentage(15));
        assertThat(raw(Seasonality.YEARLY, year, day(381.5))).isCloseTo(100, withinPercentage(15));
    }

    private static double raw(Seasonality seasonality, Series history, Instant time) {
        return ((Model) new Forecaster(seasonality, ChangePointConfig.DEFAULT).fit(history))
                .given(history)
                .at(time)
                .raw();
    }

    @Test
    void theRecentErrorIsTheSizeOfTheNoise() {
        assertThat(fit(series(7, 0.1, _ -> 100)).recentError()).isBetween(0.07, 0.09);
    }

    @Test
    void oneAbsurdValueDoesNotSpoilTheModel() {
        Series series = series(8, 0.05, day -> day > 6.5 && day < 6.503 ? 1e18 : Synthetic.daily(day));
        assertThat(TraceScore.of(Forecaster.DEFAULT, series, HOUR, Duration.ofDays(1))
                        .error())
                .isLessThan(0.055);
    }

    @Test
    void aRandomWalkIsForecastAboutAsWellAsByItsLastValue() {
        TraceScore score = TraceScore.of(
                Forecaster.DEFAULT, series(9, 0, Synthetic.randomWalk(1)), TEN_MINUTES, Duration.ofDays(2));
        assertThat(score.error()).isLessThan(1.05 * score.lastValueError());
        assertThat(score.coverage()).isBetween(0.85, 0.95);
    }

    @Test
    void aConstantIsForecastExactly() {
        for (double level : new double[] {0, 7, 3e12}) {
            Series series = series(3, 0, _ -> level);
            assertThat(fit(series).given(series).at(day(3.01)))
                    .isEqualTo(new Forecast(day(3.01), level, level, level, level));
        }
    }

    @Test
    void forecastsAreFiniteOrderedAndNeverNegativeWhateverTheInput() {
        Random random = new Random(7);
        double[] awkward = {0, 0, -5, 1e-300, 1, 1000, 1e300, Double.MAX_VALUE, -Double.MAX_VALUE, Double.NaN};
        int[] stepMinutes = {7, 30, 60, 180, 720, 1500};
        int models = 0;
        for (int round = 0; round < 60; round++) {
            double[] palette = random.ints(3, 0, awkward.length)
                    .mapToDouble(i -> awkward[i])
                    .toArray();
            double[] values = random.ints(random.nextInt(12, 400), 0, 3)
                    .mapToDouble(i -> palette[i])
                    .toArray();
            Series series = Series.of(MONDAY, Duration.ofMinutes(stepMinutes[round % stepMinutes.length]), values);
            if (Forecaster.DEFAULT.fit(series.until(series.time(values.length - 3L))) instanceof Model model) {
                models++;
                for (int lead : new int[] {-1000, -1, 0, 1, 5, 100_000}) {
                    Forecast forecast = model.given(series).at(series.time(values.length - 1L + lead));
                    assertThat(new double[] {0, forecast.lower(), forecast.value(), forecast.upper(), Double.MAX_VALUE})
                            .isSorted();
                    assertThat(forecast.raw()).isBetween(0.0, Double.MAX_VALUE);
                }
                assertThat(model.recentError()).isFinite();
            }
        }
        assertThat(models).isGreaterThan(40);
    }
}
