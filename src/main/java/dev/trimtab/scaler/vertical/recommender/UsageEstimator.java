package dev.trimtab.scaler.vertical.recommender;

/** Estimates millicores or bytes from a histogram. Each method wraps the estimate so far in one more step. */
@FunctionalInterface
interface UsageEstimator {
    long MOST = 100_000_000_000_000L;

    long estimate(Histogram usage, double confidence);

    static UsageEstimator percentile(double fraction, double unitsPerValue) {
        return (usage, _) -> cut(usage.percentile(fraction) * unitsPerValue);
    }

    default UsageEstimator withMargin(double fraction) {
        return (usage, confidence) -> {
            long base = estimate(usage, confidence);
            return Math.min(MOST, base + scale(base, fraction));
        };
    }

    /** A lower bound starts at zero and closes in within minutes. */
    default UsageEstimator loweredByDoubt() {
        return (usage, confidence) -> {
            double doubt = 1 + 0.001 / confidence;
            return scale(estimate(usage, confidence), 1 / (doubt * doubt));
        };
    }

    /** An upper bound starts without limit and closes in over days. */
    default UsageEstimator raisedByDoubt() {
        return (usage, confidence) -> confidence == 0 ? MOST : scale(estimate(usage, confidence), 1 + 1 / confidence);
    }

    default UsageEstimator atLeast(long minimum) {
        return (usage, confidence) -> Math.max(minimum, estimate(usage, confidence));
    }

    default UsageEstimator roundedUpTo(long multiple) {
        return (usage, confidence) -> Math.ceilDiv(estimate(usage, confidence), multiple) * multiple;
    }

    static long scale(long amount, double factor) {
        return cut(amount * factor);
    }

    private static long cut(double amount) {
        return Math.clamp((long) amount, 0, MOST);
    }
}
