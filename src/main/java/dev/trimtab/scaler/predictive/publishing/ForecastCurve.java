package dev.trimtab.scaler.predictive.publishing;

import dev.trimtab.scaler.predictive.forecast.Forecast;
import dev.trimtab.scaler.predictive.forecast.Series;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * One forecast as a chart shows it, in cores, bytes or the metric's own unit.
 *
 *
 * @param actuals oldest first, without the gaps
 * @param ahead the forecast with its band for each five minutes; empty while there is none
 */
public record ForecastCurve(ForecastMetric metric, List<MetricSample> actuals, List<Forecast> ahead) {
    /** The span is how far it reaches, both back and ahead. */
    public static ForecastCurve of(Estimation estimation, Knowledge known, Instant now, Duration span) {
        Series past = known.recent().from(now.minus(span));

        return new ForecastCurve(
                estimation.metric(),
                IntStream.range(0, past.size())
                        .mapToObj(i -> new MetricSample(past.time(i), past.value(i)))
                        .filter(reading -> Double.isFinite(reading.value()))
                        .toList(),
                rows(known, estimation.raw(), now, span));
    }

    /** The forecast for each step from the present one on. */
    public static List<Forecast> rows(Knowledge known, boolean raw, Instant now, Duration span) {
        var outlook = known.outlook(raw, now);
        Series grid = Series.empty(Knowledge.STEP);
        return LongStream.rangeClosed(grid.indexOf(now), grid.indexOf(now.plus(span)))
                .mapToObj(grid::time)
                .flatMap(time -> outlook
                        .apply(time, Duration.ZERO)
                        .map(row -> new Forecast(time, row.value(), row.lower(), row.upper(), row.raw()))
                        .stream())
                .toList();
    }
}
