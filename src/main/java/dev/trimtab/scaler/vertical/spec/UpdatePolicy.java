package dev.trimtab.scaler.vertical.spec;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code spec.updatePolicy}. What is null leaves the flag in force. */
public record UpdatePolicy(
        UpdateMode mode,
        @Nullable Integer minReplicas,
        List<Requirement> requirements,
        @Nullable Duration evictAfterOom) {
    public static UpdatePolicy of(UpdateMode mode) {
        return new UpdatePolicy(mode, null, List.of(), null);
    }

    /** Met where the target of any of these resources is strictly higher, or else lower, than its request. */
    public record Requirement(List<String> resources, boolean higher) {}
}
