package dev.trimtab.scaler.predictive.publishing;

import dev.trimtab.scaler.predictive.forecast.Fit;
import dev.trimtab.scaler.predictive.forecast.Forecast;
import dev.trimtab.scaler.predictive.forecast.Model;
import dev.trimtab.scaler.predictive.forecast.Outlook;
import dev.trimtab.scaler.predictive.forecast.Series;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one metric. Whoever reads the provider replaces it, and the policy only reads it.
 *
 * @param recent the last two days
 * @param outage why the provider gives nothing at present
 */
public record Knowledge(
        Basis basis,
        Series recent,
        @Nullable MetricSample latest,
        @Nullable Outage outage) {
    public static final Duration STEP = Duration.ofMinutes(5);
    public static final Knowledge NONE = new Knowledge(new Basis.Untrained(), Series.empty(STEP), null, null);

    private static final Duration KEPT = Duration.ofDays(2);
    private static final Duration FRESH = Duration.ofMinutes(15);

    /** A model outlives trainings that find too little, since that is more often the provider's fault. */
    private static final Duration MODEL_LIFE = Duration.ofDays(7);

    public record Outage(Instant since, String cause) {}

    /** The start of the five-minute step that holds the time. */
    public static Instant stepOf(Instant time) {
        Series grid = Series.empty(STEP);
        return grid.time(grid.indexOf(time));
    }

    /** Readings, oldest first, as five-minute steps. Each step takes the last reading that ends within it. */
    public static Series steps(List<MetricSample> readings) {
        Map<Instant, Double> byStep = new HashMap<>();
        readings.forEach(reading -> byStep.put(stepOf(reading.time().minusMillis(1)), reading.value()));
        return Series.averaging(byStep, STEP);
    }

    /** Adds readings, oldest first, and ends an outage. There must be at least one. */
    public Knowledge observed(List<MetricSample> readings) {
        MetricSample last = readings.getLast();
        return new Knowledge(
                basis, recent.merge(steps(readings)).from(last.time().minus(KEPT)), last, null);
    }

    public Knowledge failed(Instant now, String cause) {
        return new Knowledge(basis, recent, latest, new Outage(outage == null ? now : outage.since(), cause));
    }

    public Knowledge trained(Fit fit, Series history, Instant now) {
        Basis next = switch (fit) {
            case Model model -> new Basis.Trained(model, now);
            case Fit.TooShort tooShort -> stillServes(now) ? basis : new Basis.Lacking(tooShort);
        };
        Instant oldest = now.minus(KEPT);
        return new Knowledge(next, recent.from(oldest).merge(history.from(oldest)), latest, outage);
    }

    public Knowledge stored(ForecastTable table, Instant now) {
        ForecastTable before = basis instanceof Basis.Stored(ForecastTable old) ? old : table;
        return new Knowledge(new Basis.Stored(before.replacedBy(table, now)), recent, latest, outage);
    }

    /** The latest reading, unless the provider fails or the reading is old. */
    public Optional<MetricSample> current(Instant now) {
        return Optional.ofNullable(latest)
                .filter(reading -> outage == null && reading.time().plus(FRESH).isAfter(now));
    }

    /** The highest forecast from each time to a gap ahead of it, as it is seen now. Not thread-safe. */
    public BiFunction<Instant, Duration, Optional<Forecast>> outlook(boolean raw, Instant now) {
        return switch (basis) {
            case Basis.Trained trained -> {
                Outlook outlook = outlookOf(trained.model());
                yield (from, gap) -> Optional.of(outlook.highest(from, gap))
                        .map(forecast -> raw ? forecast.profileAlone() : forecast);
            }
            case Basis.Stored(ForecastTable table) ->
                (from, gap) ->
                        table.highest(from, gap, raw ? null : current(now).orElse(null));
            case Basis.Untrained _, Basis.Lacking _ -> (_, _) -> Optional.empty();
        };
    }

    /**
     * A reading early in a step is mostly the mean of the step before. Taken as final, it would say that a rush which is
     * only starting has failed to come. So until its step is over, it can raise the forecast and not lower it.
     */
    private Outlook outlookOf(Model model) {
        if (latest == null
                || recent.size() < 2
                || !latest.time().isBefore(recent.end().plus(STEP))) {
            return model.given(recent);
        }
        Outlook closed = model.given(recent.until(recent.end().minus(STEP)));
        return latest.value() > closed.highest(recent.end(), Duration.ZERO).upper() ? model.given(recent) : closed;
    }

    /** What today's model gives for a step of the past, from the observations up to so long before it. */
    public Function<Instant, Optional<Forecast>> replay(Duration lead) {
        if (basis instanceof Basis.Trained trained) {
            Outlook outlook = trained.model().given(recent);
            return time -> Optional.of(outlook.asOf(time.minus(lead), time));
        }
        return _ -> Optional.empty();
    }

    private boolean stillServes(Instant now) {
        return switch (basis) {
            case Basis.Trained trained -> trained.time().plus(MODEL_LIFE).isAfter(now);
            case Basis.Stored(ForecastTable table) ->
                table.highest(now, Duration.ZERO, null).isPresent();
            case Basis.Untrained _, Basis.Lacking _ -> false;
        };
    }
}
