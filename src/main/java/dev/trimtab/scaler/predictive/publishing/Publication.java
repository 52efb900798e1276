package dev.trimtab.scaler.predictive.publishing;

import dev.trimtab.scaler.predictive.forecast.Forecast;
import java.time.Duration;
import java.time.Instant;

/**
 * The value of one twin.
 *
 * @param replicas how many pods it takes to carry it, within the declared range; 0 where that is not known
 */
public record Publication(Forecast forecast, int replicas, Instant expires) {
    /** For so long a failing provider keeps a forecast from falling. After that the profile alone decides. */
    public static final Duration LONGEST_HOLD = Duration.ofHours(1);
}
