package dev.trimtab.scaler.nodes.consolidation;

import java.time.Duration;
import java.time.Instant;

/** Makes evictions dearer once drains have made more of them than the cluster's pods can be expected to bear. */
final class EvictionAllowance {
    /** For each pod and day. */
    private static final double RATE = Integer.getInteger("t.rate", 70) / 100.0;

    /** Their price doubles whenever this share of the pods has been evicted beyond that, and a few more. */
    private static final double DOUBLING = Integer.getInteger("t.dbl", 15) / 100.0;

    private static final int FEW = 10;

    private double excess;
    private Instant counted = Instant.MAX;

    synchronized void spend(int evictions) {
        excess += evictions;
    }

    /** By how much to multiply the price of an eviction. */
    synchronized double pressure(int pods, Instant now) {
        double days = now.isAfter(counted) ? (double) Duration.between(counted, now).toMillis() / (double) Duration.ofDays(1).toMillis() : 0;
        excess = Math.max(0, excess - days * RATE * pods);
        counted = now;
        return Math.pow(2, excess / (DOUBLING * pods + FEW));
    }
}
