package dev.trimtab.scaler.horizontal.spec;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a metric read, as the status shows it. The utilization is in per cent, and the others are in thousandths. */
public record Measurement(
        @Nullable Integer utilization,
        @Nullable Long average,
        @Nullable Long value) {
    public static final Measurement FAILED = new Measurement(null, null, null);

    public boolean failed() {
        return equals(FAILED);
    }

    /** The number that is compared with the target. */
    public long level() {
        if (utilization != null) {
            return utilization;
        }
        return average != null ? average : Objects.requireNonNullElse(value, 0L);
    }
}
