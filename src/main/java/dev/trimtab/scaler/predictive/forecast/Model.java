package dev.trimtab.scaler.predictive.forecast;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** A trained forecaster. Immutable. It keeps the profile, the coefficients and the last three days. */
public final class Model implements Fit {
    private static final Duration DAY = Duration.ofDays(1);
    private static final Duration ERROR_LEAD = Duration.ofMinutes(10);

    private final Series tail;
    private final SeriesScale scale;
    private final SeasonalProfile profile;
    private final Regressions regressions;
    private final boolean daysCompared;
    private final Optional<Instant> changePoint;
    private final double recentError;

    Model(Series history, Seasonality seasonality, Optional<Instant> changePoint) {
        this.changePoint = changePoint;
        int day = history.steps(DAY);
        daysCompared = history.size() >= 2 * day;
        scale = SeriesScale.of(history);
        SeasonalProfile whole = SeasonalProfile.of(history, scale.toUnits(history), seasonality);
        regressions =
                new Regressions(history, new Predictors(history, scale, whole, daysCompared), whole.trust(), scale);
        tail = history.slice(history.size() - Math.clamp(3L * day, 150, 4320), history.size())
                .trimmed();
        profile = whole.skip(history.size() - tail.size());
        recentError = blend(tail, predictors(tail), tail.steps(ERROR_LEAD)).error(day);
    }

    /** Forecasts from the history and what was observed since. Pass all of it, or at least the last day. */
    public Outlook given(Series latest) {
        return new Outlook(this, tail.merge(latest.from(tail.start())).trimmed());
    }

    /** Where the workload last changed, if the history before that was dropped. */
    public Optional<Instant> changePoint() {
        return changePoint;
    }

    /**
     * The sum of absolute errors over the sum of values (WAPE), ten minutes ahead, on the last day of the history.
     * The profile holds that day out; the regression was trained on it.
     */
    public double recentError() {
        return recentError;
    }

    /** The series must start where the tail does. */
    Predictors predictors(Series known) {
        return new Predictors(known, scale, profile, daysCompared);
    }

    Blend blend(Series known, Predictors predictors, int lead) {
        return new Blend(known, predictors, regressions.coefficients(lead), lead, scale);
    }

    SeriesScale scale() {
        return scale;
    }

    /** The profile alone, by index from the start of the tail. */
    double raw(long index) {
        return scale.fromUnits(profile.level() + profile.shape(Math.max(0, index)));
    }
}
