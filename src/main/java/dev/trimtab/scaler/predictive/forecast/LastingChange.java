package dev.trimtab.scaler.predictive.forecast;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Tells a change that lasted from a surge, an outage, a trend or a weekend, by comparing whole days. */
final class LastingChange {
    /** In five-minute samples. */
    static final int DAY = 288;

    private static final int HOUR = 12;

    /** From Friday to Monday noon in UTC holds the weekend of every time zone. */
    private static final Duration WEEKEND = Duration.ofHours(84);

    private final Series grid;
    private final double[] hourly;

    LastingChange(Series grid, double[] samples) {
        this.grid = grid;
        hourly = Smoothing.centredMean(samples, HOUR);
    }

    boolean startsAt(int at) {
        int before = at / DAY;
        int after = (hourly.length - at) / DAY;
        if (before < 1 || after < 1 || mayBeWeekly(at, before, after)) {
            return false;
        }
        double[] usual = IntStream.range(1 - before, after)
                .filter(day -> day != 0)
                .mapToDouble(day -> distance(at + day * DAY, at + (day - 1) * DAY))
                .toArray();
        double least = Math.max(distance(at, at - DAY) / 3, 3 * Smoothing.quantile(usual, 0.5));
        // Days with too many gaps to compare are NaN, and count neither way.
        return least > 0
                && IntStream.range(0, after).noneMatch(day -> distanceFromBefore(at, day, before) < least)
                && distanceFromBefore(at, after - 1, before) >= least;
    }

    /** Whether another week has a like edge at this hour or, with no other week, one side is just a weekend. */
    private boolean mayBeWeekly(int at, int daysBefore, int daysAfter) {
        if (daysBefore < 8 && daysAfter < 8) {
            return isWeekend(at - daysBefore * DAY, at) || isWeekend(at, at + daysAfter * DAY);
        }
        int otherWeek = at + (daysBefore < 8 ? 7 : -7) * DAY;
        double edge = distance(at, at - DAY) / level(at);
        return distance(otherWeek, otherWeek - DAY) / level(otherWeek) > edge / 2;
    }

    /** The mean size of the values in the two days around the index. */
    private double level(int at) {
        return Arrays.stream(hourly, at - DAY, at + DAY)
                .filter(Double::isFinite)
                .map(Math::abs)
                .average()
                .orElse(0);
    }

    /** From the same weekday before the change, or without one from the most similar day. */
    private double distanceFromBefore(int at, int day, int daysBefore) {
        int sameWeekday = day % 7 - 7;
        IntStream references = -sameWeekday <= daysBefore ? IntStream.of(sameWeekday) : IntStream.range(-daysBefore, 0);
        return references
                .mapToDouble(earlier -> distance(at + day * DAY, at + earlier * DAY))
                .filter(Double::isFinite)
                .min()
                .orElse(Double.NaN);
    }

    /** The mean difference between the hours of two days, without the largest quarter, which one surge can make. */
    private double distance(int day, int otherDay) {
        double[] differences = IntStream.iterate(HOUR / 2, i -> i < DAY, i -> i + HOUR)
                .mapToDouble(i -> Math.abs(hourly[day + i] - hourly[otherDay + i]))
                .filter(Double::isFinite)
                .sorted()
                .toArray();
        return differences.length < 12
                ? Double.NaN
                : Arrays.stream(differences, 0, differences.length * 3 / 4)
                        .average()
                        .orElseThrow();
    }

    private boolean isWeekend(int from, int to) {
        Instant friday = grid.time(from)
                .atOffset(ZoneOffset.UTC)
                .with(TemporalAdjusters.previousOrSame(DayOfWeek.FRIDAY))
                .truncatedTo(ChronoUnit.DAYS)
                .toInstant();
        return !grid.time(to).isAfter(friday.plus(WEEKEND));
    }
}
