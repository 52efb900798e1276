package dev.trimtab.scaler.predictive.forecast;

import static dev.trimtab.scaler.predictive.forecast.Synthetic.day;
import static dev.trimtab.scaler.predictive.forecast.Synthetic.series;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trimtab.core.model.BadInput;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class BacktestTest {
    private static final Duration HORIZON = Duration.ofMinutes(30);
    private static final Duration SPAN = Duration.ofDays(2);

    /** With gaps and a change point, so that every stage has work to do. */
    private final Series series =
            series(7, 0.05, day -> day % 0.7 < 0.03 ? Double.NaN : Synthetic.daily(day) * (day > 2.3 ? 3 : 1));

    private static List<Forecast> forecasts(Series series) {
        return Backtest.of(Forecaster.DEFAULT, series, HORIZON, SPAN).points().stream()
                .map(Backtest.Point::forecast)
                .toList();
    }

    @Test
    void changingTheFutureChangesNoForecastMadeBeforeIt() {
        List<Forecast> original = forecasts(series);
        for (double cutoff : new double[] {4.98, 5.61, 5.99, 6.5}) {
            long last = series.indexOf(day(cutoff));
            double[] values = series.values();
            Arrays.setAll(values, i -> i <= last ? values[i] : values[i] * 1000 + 5);
            List<Forecast> changed = forecasts(Series.of(series.start(), series.step(), values));
            int blind = (int) original.stream()
                    .filter(each -> !each.time().isAfter(series.time(last).plus(HORIZON)))
                    .count();
            assertThat(blind).isPositive();
            assertThat(changed.subList(0, blind)).isEqualTo(original.subList(0, blind));
            assertThat(changed.getLast()).isNotEqualTo(original.getLast());
        }
    }

    @Test
    void aBacktestGivesWhatTheControllerWouldHaveGiven() {
        List<Forecast> firstDay = forecasts(series).stream()
                .filter(each -> each.time().isBefore(day(6)))
                .toList();
        Model model = (Model) Forecaster.DEFAULT.fit(series.until(day(5).minus(HORIZON)));
        assertThat(model.changePoint()).isPresent();
        assertThat(firstDay)
                .hasSizeGreaterThan(250)
                .allSatisfy(each -> assertThat(
                                model.given(series.until(each.time().minus(HORIZON)))
                                        .at(each.time()))
                        .isEqualTo(each));
    }

    @Test
    void aSpanThatLeavesTooLittleHistoryIsRefused() {
        assertThatThrownBy(() -> forecasts(series.until(day(2.5))))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("too little history")
                .hasMessageContaining("needs 23h30m");
    }
}
