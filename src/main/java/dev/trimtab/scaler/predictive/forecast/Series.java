package dev.trimtab.scaler.predictive.forecast;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Values at a regular step. A point that was not measured is a gap, {@code NaN}, and never zero. Immutable. */
public final class Series {
    /** Nearly four years of minutes, in 16 MB. */
    public static final int MAX_POINTS = 2_000_000;

    private final Instant start;
    private final Duration step;
    private final double[] values;

    private Series(Instant start, Duration step, double[] values) {
        if (step.toMillis() < 1) {
            throw new IllegalArgumentException("the step of a series must be at least 1ms");
        }
        this.start = start;
        this.step = step;
        this.values = values;
    }

    /** Whatever is not finite becomes a gap. */
    public static Series of(Instant start, Duration step, double... values) {
        return new Series(
                start,
                step,
                Arrays.stream(values)
                        .map(v -> Double.isFinite(v) ? v : Double.NaN)
                        .toArray());
    }

    public static Series empty(Duration step) {
        return of(Instant.EPOCH, step);
    }

    /** Averages samples into steps that are aligned to the epoch. A point carries the start time of its step. */
    public static Series averaging(Map<Instant, Double> samples, Duration step) {
        if (samples.isEmpty()) {
            return empty(step);
        }
        Series grid = empty(step);
        long first = grid.indexOf(Collections.min(samples.keySet()));
        double[] means = gaps(grid.indexOf(Collections.max(samples.keySet())) - first + 1);
        int[] counts = new int[means.length];
        samples.forEach((time, value) -> {
            int i = (int) (grid.indexOf(time) - first);
            if (Double.isFinite(value)) {
                means[i] = ++counts[i] == 1 ? value : means[i] + (value - means[i]) / counts[i];
            }
        });
        return of(grid.time(first), step, means);
    }

    public Instant start() {
        return start;
    }

    /** The time of the last point, which may be a gap. */
    public Instant end() {
        return time(size() - 1L);
    }

    public Duration step() {
        return step;
    }

    /** The number of points, gaps included. */
    public int size() {
        return values.length;
    }

    public Instant time(long index) {
        return start.plusMillis(step.toMillis() * index);
    }

    /** The index of the step that holds the time. It may lie outside the series. */
    public long indexOf(Instant time) {
        return Math.floorDiv(time.toEpochMilli() - start.toEpochMilli(), step.toMillis());
    }

    /** {@code NaN} in a gap and outside the series. */
    public double value(long index) {
        return index >= 0 && index < values.length ? values[(int) index] : Double.NaN;
    }

    public double[] values() {
        return values.clone();
    }

    /** How much time the points cover, without the gaps. */
    public Duration observed() {
        return step.multipliedBy(Arrays.stream(values).filter(Double::isFinite).count());
    }

    /** The points at or after the time. */
    public Series from(Instant time) {
        return slice(indexOf(time.minusMillis(1)) + 1, size());
    }

    /** The points at or before the time. */
    public Series until(Instant time) {
        return slice(0, indexOf(time) + 1);
    }

    /** Without the gaps at either end. */
    public Series trimmed() {
        int from = 0;
        int to = size();
        while (from < to && Double.isNaN(values[from])) {
            from++;
        }
        while (from < to && Double.isNaN(values[to - 1])) {
            to--;
        }
        return slice(from, to);
    }

    /** Both series on this one's grid. Where both have a value, the newer series' wins. */
    public Series merge(Series newer) {
        if (newer.size() == 0 || size() == 0) {
            return size() == 0 ? newer : this;
        }
        long first = Math.min(0, indexOf(newer.start));
        double[] merged = gaps(Math.max(size(), indexOf(newer.end()) + 1) - first);
        System.arraycopy(values, 0, merged, (int) -first, size());
        int[] counts = new int[merged.length];
        for (int from = 0; from < newer.size(); from++) {
            double value = newer.values[from];
            if (!Double.isNaN(value)) {
                int i = (int) (indexOf(newer.time(from)) - first);
                merged[i] = ++counts[i] == 1 ? value : merged[i] + (value - merged[i]) / counts[i];
            }
        }
        return new Series(time(first), step, merged);
    }

    /** At another step: finer points are averaged, and coarser ones repeated. */
    Series resampled(Duration newStep) {
        if (size() == 0 || newStep.compareTo(step) >= 0) {
            return size() == 0 || newStep.equals(step) ? this : new Series(start, newStep, gaps(1)).merge(this);
        }
        double[] repeated = gaps(step.multipliedBy(size()).dividedBy(newStep));
        Arrays.setAll(repeated, i -> value(i * newStep.toMillis() / step.toMillis()));
        return new Series(start, newStep, repeated);
    }

    /** The whole number of steps nearest to the span, and at least one. */
    int steps(Duration span) {
        return Math.clamp(Math.round((double) span.toMillis() / step.toMillis()), 1, Integer.MAX_VALUE);
    }

    Series slice(long from, long to) {
        int first = Math.clamp(from, 0, size());
        return new Series(time(first), step, Arrays.copyOfRange(values, first, Math.clamp(to, first, size())));
    }

    private static double[] gaps(long size) {
        if (size > MAX_POINTS) {
            throw new BadInput("the series spans " + size + " steps, and the limit is " + MAX_POINTS);
        }
        double[] gaps = new double[(int) size];
        Arrays.fill(gaps, Double.NaN);
        return gaps;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Series series
                && start.equals(series.start)
                && step.equals(series.step)
                && Arrays.equals(values, series.values);
    }

    @Override
    public int hashCode() {
        return Objects.hash(start, step, Arrays.hashCode(values));
    }

    @Override
    public String toString() {
        return size() + " points every " + Durations.format(step) + " from " + start;
    }
}
