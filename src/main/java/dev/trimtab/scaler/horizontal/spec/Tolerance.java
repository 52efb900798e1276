package dev.trimtab.scaler.horizontal.spec;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How far the ratio of a metric to its target may be from 1 with no change of replicas. */
public record Tolerance(double down, double up) {
    public static Tolerance of(@Nullable Behavior behavior, double fallback) {
        return behavior == null
                ? new Tolerance(fallback, fallback)
                : new Tolerance(
                        Objects.requireNonNullElse(behavior.down().tolerance(), fallback),
                        Objects.requireNonNullElse(behavior.up().tolerance(), fallback));
    }

    public boolean covers(double ratio) {
        return 1 - down <= ratio && ratio <= 1 + up;
    }
}
