package dev.trimtab.scaler.predictive.forecast;

import java.time.Duration;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * People's day moves by an hour against UTC when the clocks change. Once two days have shown that, the days before them
 * are moved along, so that they go on teaching the day's shape. No time zone is needed, and so none can be wrong.
 */
final class ClockChange {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final int DAYS_TO_BELIEVE = 2;
    private static final int REFERENCE_DAYS = 5;

    /** The part of the day's range by which the shape must differ from itself an hour later, for a point to tell. */
    private static final double EDGE = 0.15;

    /** A day has a timing if that leaves at most this part of the error of any other. */
    private static final double CLEAR = 0.5;

    private final Series history;
    private final int hour;
    private final int day;
    private final double[] usual;

    private ClockChange(Series history) {
        this.history = history;
        this.hour = history.steps(HOUR);
        this.day = 24 * hour;
        int days = Math.min(REFERENCE_DAYS, history.size() / day - DAYS_TO_BELIEVE);
        this.usual = IntStream.range(0, day)
                .mapToDouble(phase -> Smoothing.quantile(
                        IntStream.range(0, days)
                                .mapToDouble(i -> history.value((long) i * day + phase))
                                .toArray(),
                        0.5))
                .toArray();
    }

    /** The same series if the clocks have not changed. */
    static Series undo(Series history) {
        int hour = history.steps(HOUR);
        boolean comparable =
                history.step().multipliedBy(hour).equals(HOUR) && history.size() >= 2 * DAYS_TO_BELIEVE * 24L * hour;
        return comparable ? new ClockChange(history).aligned() : history;
    }

    /** Goes back day by day. Days without a clear timing, such as a quiet weekend, count neither way. */
    private Series aligned() {
        int hours = 0;
        int moved = 0;
        int unmoved = 0;
        int change = 0;
        for (int from = history.size() - day; from >= 0; from -= day) {
            OptionalInt timing = timing(from);
            if (timing.isEmpty()) {
                continue;
            }
            if (timing.getAsInt() == 0) {
                unmoved++;
            } else if (unmoved == 0 && (moved == 0 || timing.getAsInt() == hours)) {
                hours = timing.getAsInt();
                moved++;
                change = from;
            } else {
                return history;
            }
        }
        return moved >= DAYS_TO_BELIEVE && unmoved >= DAYS_TO_BELIEVE ? shifted(change, hours * hour) : history;
    }

    /** By how many hours the day that starts here is later than usual, if that is clear. */
    private OptionalInt timing(int from) {
        double[] range = Smoothing.quantiles(usual, 0, 1);
        double least = EDGE * (range[1] - range[0]);
        int[] edges = IntStream.range(from, from + day)
                .filter(i -> Double.isFinite(history.value(i)))
                .filter(i -> Math.abs(usualAt(i) - usualAt(i - hour)) > least
                        || Math.abs(usualAt(i) - usualAt(i + hour)) > least)
                .toArray();
        double level = Smoothing.quantile(
                IntStream.range(from, from + day)
                        .mapToDouble(i -> history.value(i) - usualAt(i))
                        .toArray(),
                0.5);
        double[] errors = IntStream.rangeClosed(-1, 1)
                .mapToDouble(late -> Arrays.stream(edges)
                        .mapToDouble(i -> Math.abs(history.value(i) - level - usualAt(i - late * hour)))
                        .filter(Double::isFinite)
                        .sum())
                .toArray();
        return IntStream.range(0, 3)
                .filter(best ->
                        IntStream.range(0, 3).allMatch(other -> other == best || errors[best] < CLEAR * errors[other]))
                .map(best -> best - 1)
                .findFirst();
    }

    private double usualAt(int index) {
        return usual[Math.floorMod(index, day)];
    }

    private Series shifted(int change, int points) {
        double[] values = history.values();
        Arrays.setAll(values, i -> history.value(i < change ? (long) i - points : i));
        return Series.of(history.start(), history.step(), values);
    }
}
