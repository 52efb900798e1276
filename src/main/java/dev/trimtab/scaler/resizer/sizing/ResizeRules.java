package dev.trimtab.scaler.resizer.sizing;

import org.jspecify.annotations.Nullable;

/** When a size counts as wrong, and what replaces it. Upstream's two lines differ in just this. */
public sealed interface ResizeRules {
    /**
     * The rules of 2.x. Both offsets are percentages of the node count, not of the quantity.
     *
     * @param acceptance a size within this much of the count is left alone
     * @param recommendation a new size stays this much short of the count, on the side that it came from
     */
    record Offsets(int acceptance, int recommendation) implements ResizeRules {
        public static final Offsets DEFAULTS = new Offsets(20, 10);
    }

    /**
     * The rules of 1.8.
     *
     * @param percent how far a quantity may be from the formula's
     * @param firstStep the exponential estimator's {@code minClusterSize}; null for the linear one
     */
    record Threshold(int percent, @Nullable Integer firstStep) implements ResizeRules {}
}
