package dev.trimtab.api.resizer;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the policy last found.
 *
 * @param current the container's requests
 * @param desired what they should be, which differs while a resize waits
 */
@RegisterForReflection
public record ResizePolicyStatus(
        @Nullable Long observedGeneration,
        @Nullable Long nodes,
        @Nullable Map<String, String> current,
        @Nullable Map<String, String> desired,
        @Nullable String lastResizeTime,
        @Nullable List<ConditionStatus> conditions) {

    @RegisterForReflection
    public record ConditionStatus(
            String type, String status, String reason, String message, String lastTransitionTime) {}
}
