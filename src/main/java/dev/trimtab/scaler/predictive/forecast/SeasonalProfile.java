package dev.trimtab.scaler.predictive.forecast;

import static dev.trimtab.scaler.predictive.forecast.Smoothing.minus;

import java.time.Duration;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The repeating shape of a series around its level, in the units of its {@link SeriesScale}.
 *
 * @param hourly what repeats within each hour, such as a cron job
 * @param daily the day's shape, smoothed where it is noisy and sharp where it has edges
 * @param dailyDetail what that smoothing removed
 * @param weekly how this day of the week, and of the year if asked for, differs from the others
 * @param weeklyPeaks the short peaks that {@code weekly} leaves out
 * @param trust how much of each part to believe
 */
record SeasonalProfile(
        Cycle hourly, Cycle daily, Cycle dailyDetail, Cycle weekly, Cycle weeklyPeaks, Trust trust, double level) {
    /** Shares between 0 and 1. Where the history has no second cycle to check a part against, they are assumed. */
    record Trust(double daily, double weekly, double weeklyPeaks) {
        static Trust assumed(Seasonality seasonality) {
            return switch (seasonality) {
                case AUTO -> new Trust(0.7, 0.5, 0);
                case DAILY -> new Trust(1, 0, 0);
                case WEEKLY, YEARLY -> new Trust(1, 1, 1);
            };
        }
    }

    private static final Duration HOUR = Duration.ofHours(1);
    private static final Duration DAY = Duration.ofDays(1);
    private static final Duration WEEK = Duration.ofDays(7);

    static SeasonalProfile of(Series grid, double[] values, Seasonality seasonality) {
        int hour = grid.steps(HOUR);
        int day = grid.steps(DAY);
        int week = grid.steps(WEEK);
        int longest = seasonality == Seasonality.YEARLY ? 52 * week : week;
        // Smoothing reads this far to either side, so the stretch that repeats lies clear of both ends.
        int margin = 3 * hour;
        int end = values.length + margin;
        int length = end + longest + margin;

        boolean hasHour = hour > 1 && grid.step().multipliedBy(hour).equals(HOUR);
        double[] hourly = hasHour ? Cycle.fold(aroundLevel(values, hour), hour, 96, length) : new double[length];
        double[] rest = minus(values, hourly);

        double[] sharp = Cycle.fold(aroundLevel(rest, day), day, 7, end + day + margin);
        double[] daily = Smoothing.keepingEdges(sharp, hour / 2, 6);
        rest = minus(rest, daily);

        Cycle weekly = Cycle.NONE;
        Cycle peaks = Cycle.NONE;
        double[] offsets = aroundLevel(rest, week);
        if (seasonality != Seasonality.DAILY && values.length > week - day / 2) {
            double[] folded = Cycle.fold(offsets, week, 8, length);
            if (seasonality == Seasonality.YEARLY) {
                double[] yearly = Cycle.fold(aroundLevel(minus(rest, folded), longest), longest, 8, length);
                Arrays.setAll(folded, i -> folded[i] + yearly[i]);
            }
            double[] slow = Smoothing.centredMean(Smoothing.centredMedian(folded, hour), hour | 1);
            weekly = Cycle.of(slow, end + longest, longest);
            peaks = Cycle.of(Smoothing.keepingEdges(minus(folded, slow), hour, 8), end + longest, longest);
        }
        Trust assumed = Trust.assumed(seasonality);
        Trust trust = seasonality == Seasonality.AUTO
                ? new Trust(assumed.daily, borneOut(weekly, offsets, assumed.weekly), borneOut(peaks, offsets, 0))
                : assumed;
        return new SeasonalProfile(
                        Cycle.of(hourly, end + hour, hour),
                        Cycle.of(daily, end + day, day),
                        Cycle.of(minus(sharp, daily), end + day, day),
                        weekly,
                        peaks,
                        trust,
                        0)
                .atLevelOf(values, Math.max(day, 3));
    }

    private SeasonalProfile atLevelOf(double[] values, int lastPoints) {
        double[] levels = IntStream.range(Math.max(0, values.length - lastPoints), values.length)
                .mapToDouble(i -> values[i] - wholeShape(i))
                .toArray();
        return new SeasonalProfile(
                hourly, daily, dailyDetail, weekly, weeklyPeaks, trust, Smoothing.quantile(levels, 0.5));
    }

    /** The values less their moving level, which the rare extremes do not move. */
    private static double[] aroundLevel(double[] values, int window) {
        double[] range = Smoothing.quantiles(values, 0.002, 0.998);
        double[] tamed = new double[values.length];
        Arrays.setAll(tamed, i -> Math.clamp(values[i], range[0], Math.max(range[0], range[1])));
        return minus(values, Smoothing.centredMean(tamed, window));
    }

    /** The share of a held-out cycle that the actual values show. */
    private static double borneOut(Cycle cycle, double[] actual, double assumed) {
        double agreement = 0;
        double size = 0;
        double variation = 0;
        for (int i = 0; i < actual.length; i++) {
            if (!Double.isNaN(actual[i])) {
                agreement += cycle.at(i) * actual[i];
                size += cycle.at(i) * cycle.at(i);
                variation += actual[i] * actual[i];
            }
        }
        double doubt = 0.02 * variation + 1e-12;
        return Math.clamp((agreement + doubt * assumed) / (size + doubt), 0, 1);
    }

    /** The distance from the level. */
    double shape(long index) {
        return withinDay(index) + trust.weekly * weekly.at(index) + trust.weeklyPeaks * weeklyPeaks.at(index);
    }

    /** The same with no cycle held out, which is the shape that a level must be measured against. */
    double wholeShape(long index) {
        return hourly.whole(index)
                + daily.whole(index)
                + trust.weekly * weekly.whole(index)
                + trust.weeklyPeaks * weeklyPeaks.whole(index);
    }

    double withinDay(long index) {
        return hourly.at(index) + daily.at(index);
    }

    /** The same profile for a series that starts so many points later. */
    SeasonalProfile skip(int points) {
        return new SeasonalProfile(
                hourly.skip(points),
                daily.skip(points),
                dailyDetail.skip(points),
                weekly.skip(points),
                weeklyPeaks.skip(points),
                trust,
                level);
    }
}
