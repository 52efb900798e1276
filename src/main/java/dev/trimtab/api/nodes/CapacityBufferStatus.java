package dev.trimtab.api.nodes;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record CapacityBufferStatus(
        @JsonPropertyDescription("The PodTemplate that gives the shape. It is absent where a workload does.")
        CapacityBufferSpec.@Nullable TemplateRef podTemplateRef,

        @JsonPropertyDescription("The generation of that PodTemplate.") @Nullable
        Long podTemplateGeneration,

        @JsonPropertyDescription("For how many pods room is kept, after limits and quotas.") @Nullable
        Integer replicas,

        @JsonPropertyDescription("The strategy that is in use.") @Nullable
        String provisioningStrategy,

        @JsonPropertyDescription(
                "Whether the buffer is understood, whether room is kept for it, and whether a quota cuts it.")
        @Nullable
        List<BufferCondition> conditions) {

    @RegisterForReflection
    public record BufferCondition(
            @JsonPropertyDescription("The condition's name: ReadyForProvisioning, Provisioning or LimitedByQuotas.")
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
