package dev.trimtab.scaler.vertical.recommender;

/** The 176 buckets of a histogram, each 5% wider than the one before. Checkpoints fix this layout. */
enum Buckets {
    CORES(0.01),
    BYTES(1e7);

    static final int COUNT = 176;
    private static final double RATIO = 1.05;
    private static final double LOG_RATIO = Math.log(RATIO);

    private final double first;

    Buckets(double first) {
        this.first = first;
    }

    int indexOf(double value) {
        return value < first ? 0 : Math.min(COUNT - 1, (int) (Math.log(value * (RATIO - 1) / first + 1) / LOG_RATIO));
    }

    /** Where a bucket ends. The last has no end, and gives its start. */
    double end(int index) {
        return first * (ratioTo(Math.min(index + 1, COUNT - 1)) - 1) / (RATIO - 1);
    }

    /** Squares and multiplies, because {@link Math#pow} rounds the last digit differently from upstream. */
    private static double ratioTo(int exponent) {
        double result = 1;
        double square = RATIO;
        for (int rest = exponent; rest > 0; rest >>= 1) {
            if ((rest & 1) == 1) {
                result *= square;
            }
            square *= square;
        }
        return result;
    }
}
