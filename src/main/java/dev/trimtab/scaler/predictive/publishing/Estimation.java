package dev.trimtab.scaler.predictive.publishing;

import dev.trimtab.core.model.Key;
import java.time.Duration;

/**
 * One forecast to keep.
 *
 * @param key its Estimator's
 * @param raw whether to publish the profile alone, which the latest observations do not move
 * @param gap how far ahead the published value looks
 */
public record Estimation(Key key, ForecastMetric metric, boolean raw, Duration gap, Training training) {
    public static final Duration DEFAULT_GAP = Duration.ofMinutes(5);
}
