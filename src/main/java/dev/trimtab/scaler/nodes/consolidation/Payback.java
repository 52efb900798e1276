package dev.trimtab.scaler.nodes.consolidation;

import com.google.common.collect.Comparators;
import java.time.Duration;

/**
 * Whether a move pays for itself.
 *
 * @param horizon for how long its saving is counted on
 * @param evictionPrice what one eviction is held to cost
 */
record Payback(Duration horizon, double evictionPrice) {
    private static final Duration SHORTEST_HORIZON = Duration.ofHours(4);
    private static final Duration LONGEST_HORIZON = Duration.ofDays(1);

    /** An eviction is held to cost as much as running the average pod for this long. */
    private static final Duration EVICTION = Duration.ofMinutes(15);

    /** New nodes are paid for while they start, and beside the old ones until each of those is empty. */
    private static final Duration START = Duration.ofMinutes(3);

    private static final Duration EACH_DRAIN = Duration.ofMinutes(2);

    /**
     * A cluster that has needed no new node for long is likely to stay as it is for as long again.
     *
     * @param pressure above 1 where pods have been evicted often of late
     */
    static Payback of(Duration calm, double clusterPrice, int pods, double pressure) {
        return new Payback(
                Comparators.min(Comparators.max(calm, SHORTEST_HORIZON), LONGEST_HORIZON),
                pressure * hours(EVICTION) * clusterPrice / Math.max(1, pods));
    }

    /** Above zero if it does. */
    double gain(Move move, double priceOfAdded) {
        return move.saving() * hours(horizon)
                - move.evictions() * evictionPrice
                - priceOfAdded
                        * hours(START.plus(
                                EACH_DRAIN.multipliedBy(move.removed().size())));
    }

    private static double hours(Duration span) {
        return (double) span.toSeconds() / 3600;
    }
}
