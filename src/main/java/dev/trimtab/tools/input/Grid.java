package dev.trimtab.tools.input;

import com.google.common.math.LongMath;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Durations;
import dev.trimtab.scaler.predictive.forecast.Series;
import dev.trimtab.tools.input.SeriesCsv.Reading;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Lays readings on a regular step. Only the earliest ones choose it, so later rows cannot change a backtest's past. */
final class Grid {
    private static final long SAMPLED_MILLIS = Duration.ofHours(22).toMillis();
    private static final int LEAST_SAMPLED = 10;
    private static final long ONLY_ROW_STEP = Duration.ofMinutes(5).toMillis();
    private static final long DAY_SECONDS = Duration.ofDays(1).toSeconds();

    /** Scrapes run a little late. Later than this share of a step, a reading belongs to the next point. */
    private static final double LATE = 0.1;

    private Grid() {}

    /** @param readings in time order, with no time twice */
    static Series of(String file, List<Reading> readings) {
        long step = step(readings);
        long start = start(readings, step);
        Reading last = readings.getLast();
        long size = index(last, start, step) + 1;
        if (size > Series.MAX_POINTS) {
            throw new BadInput(
                    "%s: from line %d to line %d is %d steps of %s, and the limit is %d; check their timestamps"
                            .formatted(
                                    file,
                                    readings.getFirst().line(),
                                    last.line(),
                                    size,
                                    Durations.format(Duration.ofMillis(step)),
                                    Series.MAX_POINTS));
        }
        double[] means = new double[(int) size];
        Arrays.fill(means, Double.NaN);
        int[] counts = new int[means.length];
        for (Reading reading : readings) {
            int i = (int) index(reading, start, step);
            if (!Double.isNaN(reading.value())) {
                means[i] = ++counts[i] == 1 ? reading.value() : means[i] + (reading.value() - means[i]) / counts[i];
            }
        }
        return Series.of(Instant.ofEpochMilli(start), Duration.ofMillis(step), means);
    }

    private static long index(Reading reading, long start, long step) {
        return Math.ceilDiv(reading.millis() - start - (long) (LATE * step), step);
    }

    /** The first time that a whole step follows sets the phase, since an export's first row is often off it. */
    private static long start(List<Reading> readings, long step) {
        long first = readings.getFirst().millis();
        long onGrid = IntStream.range(1, Math.min(readings.size(), LEAST_SAMPLED))
                .filter(i -> readings.get(i).millis() - readings.get(i - 1).millis() == step)
                .mapToLong(i -> readings.get(i).millis())
                .findFirst()
                .orElse(first);
        return onGrid - Math.ceilDiv(onGrid - first, step) * step;
    }

    private static long step(List<Reading> readings) {
        long until = readings.getFirst().millis() + SAMPLED_MILLIS;
        long[] intervals = IntStream.range(1, readings.size())
                .takeWhile(i -> i <= LEAST_SAMPLED || readings.get(i).millis() <= until)
                .mapToLong(i -> readings.get(i).millis() - readings.get(i - 1).millis())
                .sorted()
                .toArray();
        if (intervals.length == 0) {
            return ONLY_ROW_STEP;
        }
        long common = Arrays.stream(intervals).reduce(0, LongMath::gcd);
        return intervals[intervals.length / 4] == common ? common : rounded(intervals[intervals.length / 2]);
    }

    /** The nearest step that a scrape or an export would be set to. */
    private static long rounded(long millis) {
        if (millis > DAY_SECONDS * 1000) {
            return Math.round((double) millis / (DAY_SECONDS * 1000)) * DAY_SECONDS * 1000;
        }
        return LongStream.rangeClosed(1, DAY_SECONDS)
                .filter(seconds ->
                        DAY_SECONDS % seconds == 0 && seconds % (seconds > 60 ? 30 : seconds > 5 ? 5 : 1) == 0)
                .mapToObj(seconds -> seconds * 1000)
                .min(Comparator.comparingLong(step -> Math.abs(step - millis)))
                .orElseThrow();
    }
}
