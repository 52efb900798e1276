package dev.trimtab.scaler.horizontal.spec;

import dev.trimtab.core.model.Condition;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An autoscaler's status. Times are in whole seconds, so one that is written and read back is equal.
 *
 * @param metrics in the order of the spec; empty after a pass that measured nothing
 */
public record Status(
        long observedGeneration,
        int currentReplicas,
        int desiredReplicas,
        @Nullable Instant lastScaleTime,
        List<Measurement> metrics,
        Map<Type, Condition> conditions,
        Floors.Windows windows) {

    public static final Status NONE = new Status(0, 0, 0, null, List.of(), Map.of(), Floors.Windows.NONE);

    /** The types of condition. */
    public enum Type {
        ABLE_TO_SCALE,
        SCALING_ACTIVE,
        SCALING_LIMITED,
        SCALED_TO_ZERO
    }

    public boolean has(Type type) {
        Condition condition = conditions.get(type);
        return condition != null && condition.isTrue();
    }

    /** Empty where the condition is absent. */
    public String reason(Type type) {
        Condition condition = conditions.get(type);
        return condition == null ? "" : condition.reason();
    }
}
