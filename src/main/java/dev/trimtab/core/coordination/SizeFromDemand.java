package dev.trimtab.core.coordination;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Sizes a pod's CPU where replicas follow CPU utilization. Usage per pod is then whatever the replica scaler makes it,
 * and sizing from it never settles. Total demand is a fixed point for both, and any size is right at which the peak
 * fits into the most replicas and the usual demand fills the fewest.
 *
 * @param floor the least request, in millicores, with which {@code maxReplicas} carry the peak
 * @param ceiling the most with which {@code minReplicas} are not idle at the median
 */
public record SizeFromDemand(double floor, double ceiling) {
    private static final double SLACK = 1.25;
    private static final Duration SETTLING = Duration.ofDays(1);

    /** Empty until some level has been held for five minutes. */
    public static Optional<SizeFromDemand> of(DemandHistory demand, ReplicaTargets.Target replicas, int percent) {
        if (demand.peak().isEmpty() || percent <= 0 || replicas.maxReplicas() <= 0) {
            return Optional.empty();
        }
        double floor = demand.peak().getAsLong() * 100.0 / ((double) percent * replicas.maxReplicas());
        double usual = demand.median() * 100 / ((double) percent * Math.max(1, replicas.minReplicas()));
        return Optional.of(new SizeFromDemand(floor, Math.max(usual, SLACK * floor)));
    }

    /** The request to go to from the current one, which it is unless that is too small or has long been too large. */
    public long next(long current, DemandHistory demand, @Nullable Instant lastChange, Instant now) {
        if (current < floor) {
            return (long) Math.ceil(SLACK * floor);
        }
        boolean settled = demand.covers(SETTLING, now)
                && (lastChange == null || !lastChange.plus(SETTLING).isAfter(now));
        return settled && current > SLACK * ceiling ? (long) Math.ceil(ceiling) : current;
    }
}
