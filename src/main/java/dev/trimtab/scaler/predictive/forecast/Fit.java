package dev.trimtab.scaler.predictive.forecast;

import java.time.Duration;

/** The result of training: a {@link Model}, or how much history is missing. */
public sealed interface Fit permits Model, Fit.TooShort {
    /** Gaps do not count as history. */
    record TooShort(Duration observed, Duration needed) implements Fit {
        public Duration missing() {
            return needed.minus(observed);
        }
    }
}
