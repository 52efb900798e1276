package dev.trimtab.scaler.nodes.consolidation;

import com.google.common.collect.Comparators;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** What the cluster has been through lately, and how careful that makes consolidation. */
final class RecentPast {
    private static final double EVICTIONS_A_POD_DAY = 0.7;
    private static final double EVICTIONS_THAT_DOUBLE = 0.1;
    private static final double MOST_EVICTION_PRESSURE = 64;

    /** In seconds: 0.07% of a day. */
    private static final double WAITING_A_POD_DAY = 60;

    private static final double WAITING_THAT_DOUBLES = 10;
    private static final int MOST_WAITING_PRESSURE = 18;

    /** One burst says little about the next, and a pod that has waited this long waits for something else. */
    private static final double MOST_WAITING_SHARE = 0.1;

    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    private final ClusterView view;
    private final Duration shortest;
    private final RecentPeak peak;
    private final Allowance evictions = new Allowance(EVICTIONS_A_POD_DAY, EVICTIONS_THAT_DOUBLE);
    private final Allowance waiting = new Allowance(WAITING_A_POD_DAY, WAITING_THAT_DOUBLES);
    private Instant first = Instant.MAX;
    private Instant last = Instant.MAX;

    RecentPast(ClusterView view, Duration shortest) {
        this.view = view;
        this.shortest = shortest;
        this.peak = new RecentPeak(shortest, shortest.multipliedBy(MOST_WAITING_PRESSURE));
    }

    /** The only call that may come from another thread. */
    void evicted(int pods) {
        evictions.spend(pods);
    }

    void observe(Instant now) {
        peak.sample(view, now);
        long pending = view.unboundPods().stream()
                .filter(pod ->
                        pod.unschedulable() && pod.created().plus(LONGEST_WAIT).isAfter(now))
                .count();
        if (now.isAfter(last)) {
            waiting.spend(Math.min((double) pending, MOST_WAITING_SHARE * peak.pods())
                    * (double) Comparators.min(Duration.between(last, now), LONGEST_WAIT)
                            .toMillis()
                    / 1000);
        }
        first = Comparators.min(first, now);
        last = now;
    }

    Instant watchingSince() {
        return first;
    }

    /** What the pods request now, as one number. */
    double requested() {
        return peak.present();
    }

    /** For how long room is kept after it was last used. That grows while new pods often have to wait for a node. */
    Duration span() {
        return shortest.multipliedBy((long) waiting.pressure(peak.pods(), MOST_WAITING_PRESSURE, last));
    }

    /** Stand-ins for the pods that used that room. */
    List<Pod> podsThatMayReturn() {
        return peak.missing(span());
    }

    /** By how much to multiply the price of an eviction. That grows while pods are evicted often. */
    double evictionPressure() {
        return evictions.pressure(peak.pods(), MOST_EVICTION_PRESSURE, last);
    }
}
