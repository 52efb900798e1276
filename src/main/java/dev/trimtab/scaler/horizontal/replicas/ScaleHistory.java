package dev.trimtab.scaler.horizontal.replicas;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One autoscaler's recent recommendations and rescales. */
public final class ScaleHistory {
    private static final Duration LONGEST_PERIOD = Duration.ofMinutes(30);

    /** One that was not measured only stands in during an outage, and never holds back growth. */
    record Recommendation(Instant time, int replicas, boolean measured) {}

    private record Rescaled(Instant time, int added) {}

    private final Deque<Recommendation> recommendations = new ArrayDeque<>();
    private final Deque<Rescaled> rescales = new ArrayDeque<>(1);
    private Instant lastRescale;

    public ScaleHistory(@Nullable Instant lastScaleTime) {
        lastRescale = Objects.requireNonNullElse(lastScaleTime, Instant.EPOCH);
    }

    /** What came before is not known, so the present count stands for it, and nothing shrinks for one window. */
    public void begin(int replicas, Instant now) {
        if (recommendations.isEmpty()) {
            recommendations.add(new Recommendation(now, replicas, true));
        }
    }

    void recommend(int replicas, Instant now, Duration longestWindow) {
        add(new Recommendation(now, replicas, true));
        Instant oldest = now.minus(longestWindow);
        recommendations.removeIf(old -> old.time().isBefore(oldest));
    }

    /** Keeps the last recommendation in the window while metrics fail, so that an outage does not use the window up. */
    public void carryOver(int replicas, Instant now) {
        add(new Recommendation(now, Math.min(replicas, recommendations.getLast().replicas()), false));
    }

    /** Of equal ones the latest, since that is the last to leave the window. */
    Optional<Recommendation> highestAfter(Instant start) {
        return after(start).reduce((best, next) -> next.replicas() >= best.replicas() ? next : best);
    }

    Optional<Recommendation> lowestAfter(Instant start) {
        return after(start)
                .filter(Recommendation::measured)
                .reduce((best, next) -> next.replicas() <= best.replicas() ? next : best);
    }

    public void rescaled(int added, Instant time) {
        rescales.removeIf(old -> old.time().isBefore(time.minus(LONGEST_PERIOD)));
        rescales.add(new Rescaled(time, added));
        lastRescale = time;
    }

    Instant lastRescale() {
        return lastRescale;
    }

    /** Replicas added, less those removed. */
    long addedAfter(Instant start) {
        return rescales.stream()
                .filter(rescale -> rescale.time().isAfter(start))
                .mapToLong(Rescaled::added)
                .sum();
    }

    Optional<Instant> firstRescaleAfter(Instant start) {
        return rescales.stream().map(Rescaled::time).filter(start::isBefore).findFirst();
    }

    private Stream<Recommendation> after(Instant start) {
        return recommendations.stream()
                .filter(recommendation -> recommendation.time().isAfter(start));
    }

    /** A repeat replaces the entry before it, so a steady workload costs one entry. */
    private void add(Recommendation next) {
        Recommendation last = recommendations.peekLast();
        if (last != null && last.replicas() == next.replicas() && (next.measured() || !last.measured())) {
            recommendations.removeLast();
        }
        recommendations.add(next);
    }
}
