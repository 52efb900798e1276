package dev.trimtab.platform.prometheus;

import dev.trimtab.platform.prometheus.Prometheus.TimeSeries;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Series added up at each step of a range. Its size follows from the range, however much the server sends. */
public final class Totals {
    private final Instant start;
    private final Duration step;
    private final double[] values;

    public Totals(Instant start, Instant end, Duration step) {
        this.start = start;
        this.step = step;
        this.values = new double
                [Math.toIntExact(Math.max(0, Duration.between(start, end).dividedBy(step) + 1))];
        Arrays.fill(values, Double.NaN);
    }

    public void add(TimeSeries series) {
        merge(series, Double::sum);
    }

    /** For series that measure the same thing. */
    public void raiseTo(TimeSeries series) {
        merge(series, Math::max);
    }

    /** The other must be over the same range. */
    public void add(Totals other) {
        for (int index = 0; index < values.length; index++) {
            merge(index, other.values[index], Double::sum);
        }
    }

    /** One for each step; NaN where no series has a sample. */
    public double[] values() {
        return Arrays.stream(values)
                .map(value -> Double.isFinite(value) ? value : Double.NaN)
                .toArray();
    }

    /** The steps that have a value, oldest first. */
    public Stream<TimeSeries.Sample> samples() {
        return IntStream.range(0, values.length)
                .filter(index -> Double.isFinite(values[index]))
                .mapToObj(index -> new TimeSeries.Sample(start.plus(step.multipliedBy(index)), values[index]));
    }

    /** Of a series' samples that fall on one step, the first counts. */
    private void merge(TimeSeries series, DoubleBinaryOperator both) {
        long last = -1;
        for (TimeSeries.Sample sample : series.samples()) {
            long index = Math.round(
                    ((double) sample.time().toEpochMilli() - (double) start.toEpochMilli()) / (double) step.toMillis());
            if (index > last && index < values.length) {
                merge((int) index, sample.value(), both);
                last = index;
            }
        }
    }

    private void merge(int index, double value, DoubleBinaryOperator both) {
        if (!Double.isNaN(value)) {
            values[index] = Double.isNaN(values[index]) ? value : both.applyAsDouble(values[index], value);
        }
    }
}
