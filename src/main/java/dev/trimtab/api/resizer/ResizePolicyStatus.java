package dev.trimtab.api.resizer;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record ResizePolicyStatus(
        @JsonPropertyDescription("The metadata.generation that this status was computed from.") @Nullable
        Long observedGeneration,

        @JsonPropertyDescription("The number of nodes at the last check, ready or not.") @Nullable
        Long nodes,

        @JsonPropertyDescription("The container's requests in the pod template, by resource.") @Nullable
        Map<String, String> current,

        @JsonPropertyDescription(
                "The requests that the container should have, by resource. They differ from current while a"
                        + " resize waits.")
        @Nullable
        Map<String, String> desired,

        @JsonPropertyDescription("When this policy last changed the pod template, as an RFC 3339 time.") @Nullable
        String lastResizeTime,

        @JsonPropertyDescription("Whether the policy can do its job, and whether the container has the right size.")
        @Nullable
        List<ConditionStatus> conditions) {

    @RegisterForReflection
    public record ConditionStatus(
            @JsonPropertyDescription(
                    "The condition's name: Active if the policy can do its job, or Sized if the container"
                            + " has the right size.")
            String type,

            @JsonPropertyDescription("Whether the condition holds: True or False.")
            String status,

            @JsonPropertyDescription("The cause of the status, as one CamelCase word.")
            String reason,

            @JsonPropertyDescription("The cause of the status in plain words.")
            String message,

            @JsonPropertyDescription("When the status of this condition last changed, as an RFC 3339 time.")
            String lastTransitionTime) {}
}
