package dev.trimtab.scaler.nodes.consolidation;

import com.google.common.math.DoubleMath;
import java.time.Duration;
import java.time.Instant;

/** Something that pods are made to bear, such as evictions, and how far it has lately been above what they should. */
final class Allowance {
    /** A small cluster counts as one of so many pods, so that a single move is no excess. */
    private static final int FEWEST_PODS = 60;

    private final double eachPodDay;
    private final double doubling;
    private double excess;
    private Instant counted = Instant.MAX;

    /** The pressure doubles for each {@code doubling} that the average pod has borne beyond {@code eachPodDay}. */
    Allowance(double eachPodDay, double doubling) {
        this.eachPodDay = eachPodDay;
        this.doubling = doubling;
    }

    synchronized void spend(double amount) {
        excess += amount;
    }

    /** From 1 up to the most, beyond which nothing is remembered. */
    synchronized double pressure(int pods, double most, Instant now) {
        double days = now.isAfter(counted)
                ? (double) Duration.between(counted, now).toMillis()
                        / (double) Duration.ofDays(1).toMillis()
                : 0;
        double unit = doubling * Math.max(FEWEST_PODS, pods);
        excess = Math.clamp(excess - days * eachPodDay * Math.max(FEWEST_PODS, pods), 0, unit * DoubleMath.log2(most));
        counted = now;
        return Math.pow(2, excess / unit);
    }
}
