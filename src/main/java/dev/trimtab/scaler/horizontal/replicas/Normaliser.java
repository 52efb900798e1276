package dev.trimtab.scaler.horizontal.replicas;

import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import dev.trimtab.scaler.horizontal.spec.Behavior;
import dev.trimtab.scaler.horizontal.spec.HorizontalReason;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns what the metrics propose into a replica count: first the stabilisation windows, then rates and bounds. */
record Normaliser(Autoscaler autoscaler, ScaleHistory history, Duration defaultWindow, int current, Instant now) {
    /** The count after one step, the reason for it, and when the step could give another. */
    record Step(
            int replicas, HorizontalReason reason, @Nullable Instant until) {}

    /** Also adds the proposal to the history. */
    Step stabilise(int proposed) {
        Behavior behavior = autoscaler.behavior();
        // The older rules' window includes its far end.
        Duration down = behavior == null ? defaultWindow.plusNanos(1) : window(behavior.down());
        Duration up = behavior == null ? Duration.ZERO : window(behavior.up());
        Optional<ScaleHistory.Recommendation> high =
                history.highestAfter(now.minus(down)).filter(old -> old.replicas() > proposed);
        Optional<ScaleHistory.Recommendation> low =
                history.lowestAfter(now.minus(up)).filter(old -> old.replicas() < proposed);
        history.recommend(proposed, now, Collections.max(List.of(up, down)));

        int highest = high.map(ScaleHistory.Recommendation::replicas).orElse(proposed);
        int lowest = low.map(ScaleHistory.Recommendation::replicas).orElse(proposed);
        int stabilised = behavior == null ? highest : Math.clamp(current, lowest, highest);
        if (stabilised > proposed) {
            return new Step(
                    stabilised,
                    HorizontalReason.SCALE_DOWN_STABILIZED,
                    high.orElseThrow().time().plus(down));
        }
        return stabilised < proposed
                ? new Step(
                        stabilised,
                        HorizontalReason.SCALE_UP_STABILIZED,
                        low.orElseThrow().time().plus(up))
                : new Step(stabilised, HorizontalReason.READY_FOR_NEW_SCALE, null);
    }

    Step limit(int stabilised) {
        Behavior behavior = autoscaler.behavior();
        if (stabilised > current) {
            long most =
                    behavior == null ? Math.max(2L * current, 4) : Math.max(current, rateLimit(behavior.up(), true));
            if (stabilised > most && most < autoscaler.maxReplicas()) {
                return new Step(
                        (int) most,
                        HorizontalReason.SCALE_UP_LIMIT,
                        behavior == null ? null : periodEnd(behavior.up()));
            }
        } else if (behavior != null) {
            long fewest = Math.min(current, rateLimit(behavior.down(), false));
            if (stabilised < fewest && fewest > autoscaler.minReplicas()) {
                return new Step((int) fewest, HorizontalReason.SCALE_DOWN_LIMIT, periodEnd(behavior.down()));
            }
        }
        if (stabilised > autoscaler.maxReplicas()) {
            return new Step(autoscaler.maxReplicas(), HorizontalReason.TOO_MANY_REPLICAS, null);
        }
        return stabilised < autoscaler.minReplicas()
                ? new Step(autoscaler.minReplicas(), HorizontalReason.TOO_FEW_REPLICAS, null)
                : new Step(stabilised, HorizontalReason.DESIRED_WITHIN_RANGE, null);
    }

    private long rateLimit(Behavior.Rules rules, boolean up) {
        if (rules.select() == Behavior.Select.DISABLED) {
            return current;
        }
        boolean highest = up == (rules.select() == Behavior.Select.MAX);
        return rules.policies().stream()
                .mapToLong(policy -> policy.limit(current - history.addedAfter(now.minus(policy.period())), up))
                .reduce(highest ? Math::max : Math::min)
                .orElse(current);
    }

    /** When the next rescale leaves a policy's period. */
    private @Nullable Instant periodEnd(Behavior.Rules rules) {
        return rules.policies().stream()
                .flatMap(policy ->
                        history
                                .firstRescaleAfter(now.minus(policy.period()))
                                .map(time -> time.plus(policy.period()))
                                .stream())
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    private Duration window(Behavior.Rules rules) {
        return Objects.requireNonNullElse(rules.stabilizationWindow(), defaultWindow);
    }
}
