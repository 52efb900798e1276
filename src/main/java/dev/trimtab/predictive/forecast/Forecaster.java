package dev.trimtab.predictive.forecast;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Trains models. The same history and settings always give the same model. */
public record Forecaster(Seasonality seasonality, ChangePointConfig changePoints) {
    public static final Forecaster DEFAULT = new Forecaster(Seasonality.AUTO, ChangePointConfig.DEFAULT);

    private static final int LEAST_POINTS = 12;

    public Fit fit(Series history) {
        Series known = history.trimmed();
        Series used = known.from(known.end().minus(seasonality.usedHistory())).trimmed();
        Duration needed =
                Collections.max(List.of(seasonality.neededHistory(), used.step().multipliedBy(LEAST_POINTS)));
        if (used.observed().compareTo(needed) < 0) {
            return new Fit.TooShort(used.observed(), needed);
        }
        return new Model(used);
    }
}
