package dev.trimtab.scaler.predictive.forecast;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** Forecasts for the last span of a series, each made only from points at least one horizon older. */
public record Backtest(List<Point> points) {
    /** The controller trains once a day, so a backtest does too. */
    private static final Duration RETRAINING = Duration.ofDays(1);

    /** So that two days of data allow a backtest of one, although the horizon takes a little off the first. */
    private static final Duration MAX_SLACK = Duration.ofHours(1);

    public record Point(double actual, Forecast forecast) {}

    /** Gaps get no point. Throws {@link BadInput} that says how much history is missing before the span. */
    public static Backtest of(Forecaster forecaster, Series history, Duration horizon, Duration span) {
        Series series = history.trimmed();
        Duration slack = Collections.min(List.of(horizon, MAX_SLACK));
        List<Point> points = new ArrayList<>();
        int block = Math.max(series.steps(RETRAINING), 1);
        Optional<Model> model = Optional.empty();
        for (long first = series.indexOf(series.end().minus(span)) + 1; first < series.size(); first += block) {
            Fit fit = forecaster.fit(series.until(series.time(first).minus(horizon)), slack);
            if (fit instanceof Fit.TooShort tooShort && model.isEmpty()) {
                throw tooShort(series, tooShort, horizon, span);
            }
            model = fit instanceof Model trained ? Optional.of(trained) : model;
            long last = Math.min(first + block, series.size()) - 1;
            Outlook outlook =
                    model.orElseThrow().given(series.until(series.time(last).minus(horizon)));
            for (long i = first; i <= last; i++) {
                if (!Double.isNaN(series.value(i))) {
                    Instant time = series.time(i);
                    points.add(new Point(series.value(i), outlook.asOf(time.minus(horizon), time)));
                }
            }
        }
        return new Backtest(List.copyOf(points));
    }

    private static BadInput tooShort(Series series, Fit.TooShort fit, Duration horizon, Duration span) {
        return new BadInput(
                "too little history: a backtest of %s at a horizon of %s needs %s before it, and the %s of data leave %s"
                        .formatted(
                                Durations.format(span),
                                Durations.format(horizon),
                                Durations.format(fit.needed()),
                                Durations.format(series.observed()),
                                Durations.format(fit.observed())));
    }

    /** The sum of absolute errors over the sum of absolute values, for one of a forecast's numbers. */
    public double wape(ToDoubleFunction<Forecast> number) {
        double total =
                points.stream().mapToDouble(point -> Math.abs(point.actual)).sum();
        double missed = points.stream()
                .mapToDouble(point -> Math.abs(point.actual - number.applyAsDouble(point.forecast)))
                .sum();
        return missed == 0 ? 0 : missed / total;
    }

    /** The share of points at or below one of a forecast's numbers. */
    public double coverage(ToDoubleFunction<Forecast> number) {
        return (double) points.stream()
                        .filter(point -> point.actual <= number.applyAsDouble(point.forecast))
                        .count()
                / points.size();
    }
}
