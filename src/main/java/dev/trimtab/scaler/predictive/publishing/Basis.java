package dev.trimtab.scaler.predictive.publishing;

import dev.trimtab.scaler.predictive.forecast.Fit;
import dev.trimtab.scaler.predictive.forecast.Model;
import java.time.Instant;

/** What a forecast is made from, or why there is none. */
public sealed interface Basis {
    /** Nothing has been read yet. */
    record Untrained() implements Basis {}

    record Lacking(Fit.TooShort history) implements Basis {}

    record Trained(Model model, Instant time) implements Basis {}

    /** The table is empty until a fitting image has written one. */
    record Stored(ForecastTable table) implements Basis {}
}
