package dev.trimtab.scaler.predictive.forecast;

import java.time.Duration;

/** Which cycles the profile follows. */
public enum Seasonality {
    /** The day, and the week as far as the history bears it out. */
    AUTO(1, 22),
    DAILY(1, 22),
    WEEKLY(7, 22),
    /** The year is 52 weeks, so that weekdays line up. */
    YEARLY(364, 371);

    private final int neededDays;
    private final int usedDays;

    Seasonality(int neededDays, int usedDays) {
        this.neededDays = neededDays;
        this.usedDays = usedDays;
    }

    /** The least history that gives a model. */
    public Duration neededHistory() {
        return Duration.ofDays(neededDays);
    }

    /** The most history that a fit reads. */
    public Duration usedHistory() {
        return Duration.ofDays(usedDays);
    }
}
