package dev.trimtab.scaler.predictive.forecast;

import java.util.Arrays;

/** One periodic part of a profile, by index from the start of a series. Past its stored values it repeats. */
final class Cycle {
    static final Cycle NONE = new Cycle(new float[1], 1);

    private static final double OUTLIER_DEVIATIONS = 3;

    private final float[] values;
    private final int period;

    private Cycle(float[] values, int period) {
        this.values = values;
        this.period = period;
    }

    /** Keeps the first {@code length} values, of which the last {@code period} repeat. */
    static Cycle of(double[] values, int length, int period) {
        float[] compact = new float[length];
        for (int i = 0; i < length; i++) {
            compact[i] = (float) values[i];
        }
        return new Cycle(compact, period);
    }

    /**
     * For each index up to {@code length}, the typical value at its phase in the <em>other</em> cycles, or 0 if there is
     * none. Holding out a point's own cycle lets the regression learn how far the profile can be trusted.
     *
     * @param halfLife the number of cycles after which a value counts half
     */
    static double[] fold(double[] history, int period, double halfLife, int length) {
        int cycles = Math.ceilDiv(history.length, period);
        double[] recency = new double[cycles];
        Arrays.setAll(recency, cycle -> Math.pow(0.5, (cycles - cycle) / halfLife));
        double[] folded = new double[length];
        double[] column = new double[cycles];
        for (int phase = 0; phase < period; phase++) {
            for (int cycle = 0; cycle < cycles; cycle++) {
                int i = cycle * period + phase;
                column[cycle] = i < history.length ? history[i] : Double.NaN;
            }
            clipOutliers(column);
            double sum = 0;
            double weights = 0;
            for (int cycle = 0; cycle < cycles; cycle++) {
                if (!Double.isNaN(column[cycle])) {
                    sum += recency[cycle] * column[cycle];
                    weights += recency[cycle];
                }
            }
            for (int cycle = 0, i = phase; i < length; cycle++, i += period) {
                boolean own = cycle < cycles && !Double.isNaN(column[cycle]);
                double others = own ? weights - recency[cycle] : weights;
                folded[i] = others < 1e-9 ? 0 : (own ? sum - recency[cycle] * column[cycle] : sum) / others;
            }
        }
        return folded;
    }

    private static void clipOutliers(double[] column) {
        if (column.length < 3) {
            return;
        }
        double median = Smoothing.quantile(column, 0.5);
        double[] deviations = new double[column.length];
        Arrays.setAll(deviations, i -> Math.abs(column[i] - median));
        double limit = OUTLIER_DEVIATIONS * Smoothing.quantile(deviations, 0.5);
        Arrays.setAll(column, i -> Math.clamp(column[i], median - limit, median + limit));
    }

    double at(long index) {
        return index < values.length ? values[(int) index] : whole(index);
    }

    /** The value at the index's phase from all cycles, with none held out. */
    double whole(long index) {
        return values[values.length - period + Math.floorMod(index - values.length, period)];
    }

    /** The same cycle for a series that starts so many points later. */
    Cycle skip(int points) {
        float[] rest = new float[Math.max(period, values.length - points)];
        for (int i = 0; i < rest.length; i++) {
            rest[i] = (float) at((long) points + i);
        }
        return new Cycle(rest, period);
    }
}
