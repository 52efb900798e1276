package dev.trimtab.predictive.forecast;

import java.time.Duration;
import java.time.Instant;

/** A model joined to the latest observations. Make a new one when an observation arrives. Not thread-safe. */
public final class Outlook {
    private final Model model;
    private final Series known;

    Outlook(Model model, Series known) {
        this.model = model;
        this.known = known;
    }

    /** The time of the latest observation. The further a forecast lies from it, the nearer it is to the profile. */
    public Instant observedUntil() {
        return known.end();
    }

    /** The forecast for the step that holds the time. */
    public Forecast at(Instant time) {
        return model.forecast(known, time);
    }

    /** The highest of each number from now to a gap ahead, so that a peak inside the gap is held. */
    public Forecast highest(Instant now, Duration gap) {
        Forecast highest = at(now);
        for (long i = known.indexOf(now) + 1; i <= known.indexOf(now.plus(gap)); i++) {
            highest = highest.max(at(known.time(i)));
        }
        return highest;
    }
}
