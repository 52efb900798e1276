package dev.trimtab.scaler.predictive.forecast;

import java.time.Instant;

/**
 * What is expected at one time. Every number is finite and not negative, and {@code lower <= value <= upper}.
 *
 * @param value the median, given the latest observations
 * @param lower the 10th percentile
 * @param upper the 90th percentile
 * @param raw the seasonal profile alone, which the latest observations do not move
 */
public record Forecast(Instant time, double value, double lower, double upper, double raw) {
    /** The profile in place of the value, and the band widened to hold it. */
    public Forecast profileAlone() {
        return new Forecast(time, raw, Math.min(raw, lower), Math.max(raw, upper), raw);
    }

    /** The higher of each number, at the time of the higher value. */
    Forecast max(Forecast other) {
        return new Forecast(
                other.value > value ? other.time : time,
                Math.max(value, other.value),
                Math.max(lower, other.lower),
                Math.max(upper, other.upper),
                Math.max(raw, other.raw));
    }
}
