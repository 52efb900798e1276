package dev.trimtab.scaler.horizontal.replicas;

import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.metric.Metric;
import dev.trimtab.core.model.metric.Target;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import dev.trimtab.scaler.horizontal.spec.Measurement;
import dev.trimtab.scaler.horizontal.spec.Status;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** How soon a changed status is worth a write. Readings differ at every sample, and each write costs etcd a revision. */
public final class StatusPace {
    /** The share of its target by which a reading must move to be more than wobble. */
    private static final double MOVE = 0.1;

    private static final int PERIODS_AFTER_MOVE = 2;
    private static final int PERIODS_AFTER_WOBBLE = 20;

    private StatusPace() {}

    /** The least time between the last write and this one; empty if there is nothing to write. */
    public static Optional<Duration> interval(
            Autoscaler autoscaler, Status stored, Status latest, Duration syncPeriod) {
        if (stored.equals(latest)) {
            return Optional.empty();
        }
        if (!outline(stored).equals(outline(latest))) {
            return Optional.of(Duration.ZERO);
        }
        if (IntStream.range(0, latest.metrics().size())
                .anyMatch(i -> moved(
                        autoscaler.metrics().get(i),
                        stored.metrics().get(i),
                        latest.metrics().get(i)))) {
            return Optional.of(syncPeriod.multipliedBy(PERIODS_AFTER_MOVE));
        }
        // Autoscalers that were written together drift apart.
        int spread = Math.floorMod(autoscaler.ref().key().hashCode(), PERIODS_AFTER_WOBBLE);
        return Optional.of(syncPeriod.multipliedBy((long) PERIODS_AFTER_WOBBLE + spread));
    }

    private static boolean moved(Metric metric, Measurement before, Measurement after) {
        double scale = (double)
                Math.max(before.level(), metric.goal().map(Target::amount).orElse(1L));
        return Math.abs((double) after.level() - (double) before.level()) >= MOVE * scale;
    }

    /** A status without its readings and messages. */
    private static Status outline(Status status) {
        Map<Status.Type, Condition> conditions = new EnumMap<>(Status.Type.class);
        status.conditions()
                .forEach((type, it) -> conditions.put(type, new Condition(it.status(), it.reason(), "", it.since())));
        return new Status(
                status.observedGeneration(),
                status.currentReplicas(),
                status.desiredReplicas(),
                status.lastScaleTime(),
                status.metrics().stream()
                        .map(metric -> metric.failed() ? metric : new Measurement(0, null, null))
                        .toList(),
                conditions,
                status.windows());
    }
}
