package dev.trimtab.scaler.predictive.forecast;

import java.time.Duration;
import java.time.Instant;

/** How a backtest compares with repeating the last value. All errors are WAPE. */
public record TraceScore(double error, double lastValueError, double coverage) {
    public static TraceScore of(Forecaster forecaster, Series series, Duration horizon, Duration span) {
        Backtest backtest = Backtest.of(forecaster, series, horizon, span);
        return new TraceScore(
                backtest.wape(Forecast::value),
                backtest.wape(forecast -> lastValue(series, forecast.time().minus(horizon))),
                backtest.coverage(Forecast::upper));
    }

    private static double lastValue(Series series, Instant cutoff) {
        long index = series.indexOf(cutoff);
        while (index > 0 && Double.isNaN(series.value(index))) {
            index--;
        }
        return series.value(index);
    }
}
