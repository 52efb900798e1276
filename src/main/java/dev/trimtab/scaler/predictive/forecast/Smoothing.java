package dev.trimtab.scaler.predictive.forecast;

import java.util.Arrays;

/** Filters over arrays. Those called trailing never read an element after the one that they give. */
final class Smoothing {
    /** Wider windows are sampled, so that a fine step costs no more for each point than a step of a minute. */
    private static final int MAX_TAPS = 30;

    private Smoothing() {}

    /** An exponentially weighted mean with a memory of so many steps. It starts as the plain mean. */
    static double[] trailingMean(double[] values, int memory) {
        double[] means = new double[values.length];
        double mean = 0;
        for (int i = 0; i < values.length; i++) {
            mean += (values[i] - mean) / Math.min(i + 1, memory);
            means[i] = mean;
        }
        return means;
    }

    static double[] trailingMedian(double[] values, int window) {
        int stride = Math.ceilDiv(window, MAX_TAPS);
        int taps = window / stride;
        double[] medians = new double[values.length];
        double[] sorted = new double[taps];
        for (int phase = 0; phase < stride; phase++) {
            int size = 0;
            for (int i = phase; i < values.length; i += stride) {
                if (size == taps) {
                    int oldest = Arrays.binarySearch(sorted, values[i - taps * stride]);
                    System.arraycopy(sorted, oldest + 1, sorted, oldest, --size - oldest);
                }
                int found = Arrays.binarySearch(sorted, 0, size, values[i]);
                int place = found < 0 ? -found - 1 : found;
                System.arraycopy(sorted, place, sorted, place + 1, size++ - place);
                sorted[place] = values[i];
                medians[i] = (sorted[size / 2] + sorted[(size - 1) / 2]) / 2;
            }
        }
        return medians;
    }

    static double[] centredMedian(double[] values, int radius) {
        double[] trailing = trailingMedian(values, 2 * radius + 1);
        double[] centred = new double[values.length];
        Arrays.setAll(centred, i -> trailing[Math.min(i + radius, values.length - 1)]);
        return centred;
    }

    /** Skips gaps. At either end the window stops moving instead of shrinking, so it always spans a whole cycle. */
    static double[] centredMean(double[] values, int window) {
        int width = Math.min(window, values.length);
        double[] sums = new double[values.length + 1];
        int[] counts = new int[values.length + 1];
        for (int i = 0; i < values.length; i++) {
            boolean gap = Double.isNaN(values[i]);
            sums[i + 1] = sums[i] + (gap ? 0 : values[i]);
            counts[i + 1] = counts[i] + (gap ? 0 : 1);
        }
        double[] means = new double[values.length];
        for (int i = 0; i < values.length; i++) {
            int from = Math.max(0, Math.min(i - width / 2, values.length - width));
            means[i] = (sums[from + width] - sums[from]) / (counts[from + width] - counts[from]);
        }
        return means;
    }

    /** Averages each element with the neighbours that lie within the noise of it, so that a sharp edge survives. */
    static double[] keepingEdges(double[] values, int radius, double deviations) {
        double[] steps = new double[values.length - 1];
        Arrays.setAll(steps, i -> values[i + 1] == values[i] ? Double.NaN : Math.abs(values[i + 1] - values[i]));
        long moving = Arrays.stream(steps).filter(Double::isFinite).count();
        // Where few elements differ from the next, the differences are edges and there is no noise.
        double tolerance = moving < steps.length / 4 ? 0 : deviations * quantile(steps, 0.5);
        int stride = Math.max(1, Math.ceilDiv(radius, MAX_TAPS));
        int reach = radius / stride * stride;
        double[] smooth = new double[values.length];
        for (int i = 0; i < values.length; i++) {
            double sum = 0;
            double weights = 0;
            for (int j = i - reach; j <= i + reach; j += stride) {
                if (j >= 0 && j < values.length && Math.abs(values[j] - values[i]) <= tolerance) {
                    int weight = radius + 1 - Math.abs(j - i);
                    sum += weight * values[j];
                    weights += weight;
                }
            }
            smooth[i] = sum / weights;
        }
        return smooth;
    }

    /** Skips gaps, and is 0 if there is nothing else. */
    static double quantile(double[] values, double share) {
        return quantiles(values, share)[0];
    }

    static double[] quantiles(double[] values, double... shares) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        int size = sorted.length;
        while (size > 0 && Double.isNaN(sorted[size - 1])) {
            size--;
        }
        double[] quantiles = new double[shares.length];
        for (int i = 0; i < shares.length && size > 0; i++) {
            double rank = shares[i] * (size - 1);
            double below = sorted[(int) rank];
            quantiles[i] = below + (rank - (int) rank) * (sorted[(int) Math.ceil(rank)] - below);
        }
        return quantiles;
    }

    /** As long as the first array. */
    static double[] minus(double[] values, double[] others) {
        double[] differences = new double[values.length];
        for (int i = 0; i < values.length; i++) {
            differences[i] = values[i] - others[i];
        }
        return differences;
    }
}
