package dev.trimtab.scaler.predictive.forecast;

import static dev.trimtab.scaler.predictive.forecast.Smoothing.trailingMean;
import static dev.trimtab.scaler.predictive.forecast.Smoothing.trailingMedian;

import java.time.Duration;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/** What is known at each point of a series, its origin, about a later one. Nothing here reads past the origin. */
final class Predictors {
    static final int COUNT = 17;

    /** So many of the first predictors are recent levels. */
    static final int LEVELS = 6;

    private static final int DAY_LEVEL = 3;
    private static final int DAILY = 6;
    private static final int WEEKLY = 7;
    private static final int WEEKLY_PEAKS = 8;
    private static final int WEEKLY_LEVELS = 9;
    private static final double ECHO_RATE = 0.15;

    private final SeasonalProfile profile;
    private final int hour;
    private final double reach;
    private final double[] median;
    private final double[] observed;
    private final double[] filled;
    private final double[] residual;
    private final double[][] levels;
    private final double[][] weeklyLevels;
    private final double[] echo;
    private final double[] growth;
    private final double[] hourMedian;
    private final double[] dayLevel;

    /** @param daysCompared whether the history had a second day, without which the held-out daily shape is empty */
    Predictors(Series series, SeriesScale scale, SeasonalProfile profile, boolean daysCompared) {
        this.profile = profile;
        hour = series.steps(Duration.ofHours(1));
        observed = scale.toUnits(series);
        int size = observed.length;
        filled = new double[size];
        residual = new double[size];
        for (int i = 0; i < size; i++) {
            double seasonal =
                    daysCompared ? profile.withinDay(i) : profile.hourly().at(i);
            residual[i] =
                    !Double.isNaN(observed[i]) ? observed[i] - seasonal : i > 0 ? residual[i - 1] : profile.level();
            filled[i] = residual[i] + seasonal;
        }
        int brief = Math.max(2, series.steps(Duration.ofMinutes(20)));
        int day = Math.max(4 * brief, series.steps(Duration.ofDays(1)));
        reach = scale.reach();
        median = trailingMedian(residual, brief + 1);
        double[] tamed = each(i -> Math.clamp(residual[i], median[i] - scale.reach(), median[i] + scale.reach()));
        double[] recent = trailingMean(tamed, brief);
        double[] settled = trailingMean(tamed, 4 * brief);
        levels = new double[][] {
            each(i -> residual[Math.max(0, i - 1)]),
            recent,
            settled,
            trailingMean(tamed, day),
            median,
            trailingMedian(residual, 6 * brief)
        };
        double[] weekly = each(profile.weekly()::at);
        weeklyLevels = new double[][] {trailingMean(weekly, 4 * brief), trailingMean(weekly, day)};
        echo = new double[size];
        for (int i = hour; i < size; i++) {
            echo[i] = echo[i - hour] + ECHO_RATE * (tamed[i] - settled[i] - echo[i - hour]);
        }
        double floor = 0.1 * Math.abs(profile.level()) + 1e-3;
        growth = each(i -> Math.clamp(
                (recent[i] - profile.level())
                        / (Math.abs(profile.level() + profile.daily().at(i)) + floor),
                -1,
                2));
        hourMedian = trailingMedian(filled, 3 * brief);
        dayLevel = trailingMean(each(i -> filled[i] - residual[i] + tamed[i] - profile.wholeShape(i)), day);
    }

    private double[] each(IntToDoubleFunction value) {
        double[] values = new double[observed.length];
        Arrays.setAll(values, value);
        return values;
    }

    /** The coefficients to fall back on where the history says nothing. */
    static double[] assumed(SeasonalProfile.Trust trust) {
        double[] coefficients = new double[COUNT];
        coefficients[DAILY] = trust.daily();
        coefficients[WEEKLY] = trust.weekly();
        coefficients[WEEKLY_PEAKS] = trust.weeklyPeaks();
        return coefficients;
    }

    /** The part of a predicted change that comes from the day's shape and the week's peaks. */
    static double seasonalChange(double[] row, double[] coefficients) {
        return row[DAILY] * coefficients[DAILY] + row[WEEKLY_PEAKS] * coefficients[WEEKLY_PEAKS];
    }

    /** The part of a predicted change that comes from the slow shape of other weeks. */
    static double weeklyChange(double[] row, double[] coefficients) {
        return row[WEEKLY] * coefficients[WEEKLY]
                + row[WEEKLY_LEVELS] * coefficients[WEEKLY_LEVELS]
                + row[WEEKLY_LEVELS + 1] * coefficients[WEEKLY_LEVELS + 1];
    }

    /** Writes the predictors of the change from the origin to {@code lead} points later. */
    void fill(double[] row, int origin, int lead) {
        int target = origin + lead;
        for (int k = 0; k < LEVELS; k++) {
            row[k] = (k == 0 ? levels[k][origin] : caughtUp(levels[k][origin], origin, lead)) - residual[origin];
        }
        double weekly = profile.weekly().at(origin);
        row[DAILY] = profile.daily().at(target) - profile.daily().at(origin);
        row[WEEKLY] = profile.weekly().at(target) - weekly;
        row[WEEKLY_PEAKS] =
                profile.weeklyPeaks().at(target) - profile.weeklyPeaks().at(origin);
        int k = WEEKLY_LEVELS;
        row[k++] = weeklyLevels[0][origin] - weekly;
        row[k++] = weeklyLevels[1][origin] - weekly;
        row[k++] = row[DAILY] * growth[origin];
        row[k++] = profile.dailyDetail().at(target);
        row[k++] = profile.dailyDetail().at(origin);
        row[k++] = profile.hourly().at(target);
        row[k++] = profile.hourly().at(origin);

        int sameMinute = target - hour * Math.ceilDiv(lead, hour);
        row[k] = sameMinute < 0 ? 0 : echo[sameMinute];
    }

    /** An exceptional move that has held for some points is taken for a new level, which slow averages must not undo. */
    private double caughtUp(double level, int origin, int lead) {
        double limit = reach * Math.max(1, (double) lead / hour);
        return Math.max(median[origin] - limit, Math.min(median[origin] + limit, level));
    }

    int size() {
        return observed.length;
    }

    /** {@code NaN} in a gap. */
    double observed(int index) {
        return observed[index];
    }

    /** In a gap, the last observation moved along the profile. */
    double last(int origin) {
        return filled[origin];
    }

    double hourMedian(int origin, int lead) {
        double seasonal = filled[origin] - residual[origin];
        return seasonal + caughtUp(hourMedian[origin] - seasonal, origin, lead);
    }

    double lastAlongProfile(int origin, int lead) {
        return filled[origin] + profile.withinDay((long) origin + lead) - profile.withinDay(origin);
    }

    double seasonalCaughtUp(int origin, int lead) {
        double slow = levels[DAY_LEVEL][origin];
        return seasonal(origin, lead) + caughtUp(slow, origin, lead) - slow;
    }

    /** The profile at the level of the last day. */
    double seasonal(int origin, long lead) {
        return dayLevel[origin] + profile.shape(origin + lead);
    }
}
