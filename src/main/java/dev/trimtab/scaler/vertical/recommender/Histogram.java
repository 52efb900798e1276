package dev.trimtab.scaler.vertical.recommender;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * A histogram in which a sample's weight halves with each half-life of age. Only the span of buckets in use is stored.
 * Times are milliseconds since 1970.
 */
final class Histogram {
    private static final double EMPTY_BELOW = 1e-4;
    private static final int LONGEST_GROWTH_IN_HALF_LIVES = 100;
    private static final int HEAVIEST_SAVED_BUCKET = 10_000;
    private static final long UNSET = Long.MIN_VALUE;
    /** Upstream rounds its reference time to a multiple of the half-life counted from the year 1. */
    private static final long YEAR_ONE = -62_135_596_800_000L;

    private final Buckets buckets;
    private final long halfLife;
    private double[] weights = {};
    private int offset;
    private double total;
    private long reference = UNSET;

    Histogram(Buckets buckets, Duration halfLife) {
        this.buckets = buckets;
        this.halfLife = halfLife.toMillis();
    }

    Histogram copy() {
        Histogram copy = new Histogram(buckets, Duration.ofMillis(halfLife));
        copy.weights = weights.clone();
        copy.offset = offset;
        copy.total = total;
        copy.reference = reference;
        return copy;
    }

    void add(double value, double weight, long time) {
        anchor(time);
        double grown = weight * Math.pow(2, (double) (time - reference) / halfLife);
        addTo(buckets.indexOf(value), grown);
        total += grown;
    }

    /** Moves the reference time, as a sample at this time would, before weights could overflow. */
    void anchor(long time) {
        if (reference == UNSET || time > reference + LONGEST_GROWTH_IN_HALF_LIVES * halfLife) {
            moveReference(Math.floorDiv(time - YEAR_ONE + halfLife / 2, halfLife) * halfLife + YEAR_ONE);
        }
    }

    boolean isEmpty() {
        return lastUsed() < 0;
    }

    /** The end of the bucket in which the cumulative weight reaches this fraction; 0 if empty. */
    double percentile(double fraction) {
        int last = lastUsed();
        if (last < 0) {
            return 0;
        }
        int at = 0;
        while (weights[at] < EMPTY_BELOW) {
            at++;
        }
        for (double sum = weights[at]; at < last && sum < fraction * total; sum += weights[at]) {
            at++;
        }
        return buckets.end(offset + at);
    }

    Checkpoint.Weights save() {
        double scale = HEAVIEST_SAVED_BUCKET / Arrays.stream(weights).max().orElse(1);
        Map<Integer, Long> saved = new HashMap<>();
        for (int at = 0; at < weights.length; at++) {
            long rounded = weights[at] < EMPTY_BELOW ? 0 : Math.round(weights[at] * scale);
            if (rounded > 0) {
                saved.put(offset + at, rounded);
            }
        }
        return new Checkpoint.Weights(reference == UNSET ? null : Instant.ofEpochMilli(reference), total, saved);
    }

    /** Adds what was saved to what is here, at the later of the two reference times. */
    void merge(Checkpoint.Weights saved) {
        long sum = saved.buckets().values().stream().mapToLong(Long::longValue).sum();
        if (sum == 0) {
            return;
        }
        long theirs = saved.reference() == null ? YEAR_ONE : saved.reference().toEpochMilli();
        if (reference < theirs) {
            moveReference(theirs);
        }
        double added = saved.total() * Math.pow(2, (double) (theirs - reference) / halfLife);
        saved.buckets().forEach((index, weight) -> addTo(index, weight * (added / sum)));
        total += added;
    }

    private void moveReference(long later) {
        if (reference != UNSET) {
            double factor = Math.pow(2, (double) (reference - later) / halfLife);
            Arrays.setAll(weights, at -> weights[at] * factor);
            total *= factor;
        }
        reference = later;
    }

    private int lastUsed() {
        int at = weights.length - 1;
        while (at >= 0 && weights[at] < EMPTY_BELOW) {
            at--;
        }
        return at;
    }

    private void addTo(int index, double weight) {
        if (weights.length == 0) {
            offset = index;
        }
        if (index < offset || index >= offset + weights.length) {
            int from = Math.min(index, offset);
            double[] wider = new double[Math.max(index + 1, offset + weights.length) - from];
            System.arraycopy(weights, 0, wider, offset - from, weights.length);
            weights = wider;
            offset = from;
        }
        weights[index - offset] += weight;
    }
}
