package dev.trimtab.scaler.predictive.forecast;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A model joined to the latest observations. Make a new one when an observation arrives. Not thread-safe. */
public final class Outlook {
    /** Further ahead than this, the latest observations say no more than the last day's level does. */
    private static final Duration NEAR = Duration.ofHours(12);

    private final Model model;
    private final Series known;
    private final Predictors predictors;
    private final int near;
    private @Nullable Blend lastBlend;

    Outlook(Model model, Series known) {
        this.model = model;
        this.known = known;
        predictors = model.predictors(known);
        near = Math.clamp(known.steps(NEAR), 12, 720);
    }

    /** The forecast for the step that holds the time. For a step that was observed, it is the observation. */
    public Forecast at(Instant time) {
        return asOf(known.end(), time);
    }

    /** The highest of each number from now to a gap ahead, so that a peak inside the gap is held. */
    public Forecast highest(Instant now, Duration gap) {
        Forecast highest = at(now);
        for (long i = known.indexOf(now) + 1; i <= known.indexOf(now.plus(gap)); i++) {
            highest = highest.max(at(known.time(i)));
        }
        return highest;
    }

    /** What {@link #at} gave when the observations ended at the cutoff. */
    public Forecast asOf(Instant cutoff, Instant time) {
        long target = known.indexOf(time);
        int origin = Math.clamp(Math.min(target, known.indexOf(cutoff)), 0, known.size() - 1);
        while (origin > 0 && Double.isNaN(known.value(origin))) {
            origin--;
        }
        long lead = target - origin;
        double raw = model.raw(target);
        if (lead <= 0) {
            double value = lead == 0 ? Math.max(0, known.value(origin)) : raw;
            return new Forecast(time, value, value, value, raw);
        }
        Blend blend = blend((int) Math.min(lead, near));
        double value = lead <= near ? blend.value(origin) : Math.max(0, predictors.seasonal(origin, lead));
        double[] band = blend.band(origin);
        SeriesScale scale = model.scale();
        return new Forecast(
                time, scale.fromUnits(value), scale.fromUnits(value + band[0]), scale.fromUnits(value + band[1]), raw);
    }

    private Blend blend(int lead) {
        if (lastBlend == null || lastBlend.lead() != lead) {
            lastBlend = model.blend(known, predictors, lead);
        }
        return lastBlend;
    }
}
