package dev.trimtab.scaler.predictive.forecast;

import java.util.Arrays;

/**
 * The size of a series' values and moves. Models work in multiples of {@code unit}, so bytes and cores behave alike.
 *
 * @param reach in units: a move from one point to the next that is larger than this is exceptional
 */
record SeriesScale(double unit, double reach) {
    /** In units. It keeps every sum of squares finite. */
    private static final double LARGEST = 1e6;

    private static final double LEAST_REACH = 1e-3;

    static SeriesScale of(Series history) {
        double[] sizes = history.values();
        Arrays.setAll(sizes, i -> Math.abs(sizes[i]));
        double[] high = Smoothing.quantiles(sizes, 0.9, 1);
        double unit = high[0] > high[1] / LARGEST ? high[0] : Smoothing.quantile(withoutZeros(sizes), 0.9);
        double[] values = new SeriesScale(unit > 0 ? unit : 1, 0).toUnits(history);
        double[] moves = new double[values.length - 1];
        Arrays.setAll(moves, i -> Math.abs(values[i + 1] - values[i]));
        return new SeriesScale(unit > 0 ? unit : 1, Math.max(LEAST_REACH, 3 * Smoothing.quantile(moves, 0.98)));
    }

    private static double[] withoutZeros(double[] sizes) {
        return Arrays.stream(sizes).filter(size -> size > 0).toArray();
    }

    double[] toUnits(Series series) {
        double[] values = series.values();
        Arrays.setAll(values, i -> Math.clamp(values[i] / unit, -LARGEST, LARGEST));
        return values;
    }

    /** Finite and not negative. */
    double fromUnits(double value) {
        return Math.clamp(value * unit, 0, Double.MAX_VALUE);
    }
}
