package dev.trimtab.scaler.predictive.forecast;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Trains models. The same history and settings always give the same model. */
public record Forecaster(Seasonality seasonality, ChangePointConfig changePoints) {
    public static final Forecaster DEFAULT = new Forecaster(Seasonality.AUTO, ChangePointConfig.DEFAULT);

    private static final int LEAST_POINTS = 12;
    private static final int POINTS_WANTED = 100;

    public Fit fit(Series history) {
        return fit(history, Duration.ZERO);
    }

    /** @param slack how much less than the needed history is still accepted */
    Fit fit(Series history, Duration slack) {
        Series known = history.trimmed();
        Duration span = Comparators.max(seasonality.usedHistory(), known.step().multipliedBy(POINTS_WANTED));
        Series used =
                ClockChange.undo(known.from(known.end().minus(span)).trimmed()).trimmed();
        Duration needed =
                Comparators.max(seasonality.neededHistory(), used.step().multipliedBy(LEAST_POINTS));
        if (used.observed().plus(slack).compareTo(needed) < 0) {
            return new Fit.TooShort(used.observed(), needed.minus(slack));
        }
        Optional<Instant> change = new ChangePoints(used, changePoints)
                .latest(time -> used.from(time).observed().compareTo(needed) >= 0);
        return new Model(change.map(time -> used.from(time).trimmed()).orElse(used), seasonality, change);
    }
}
