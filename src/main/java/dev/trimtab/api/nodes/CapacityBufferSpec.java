package dev.trimtab.api.nodes;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
@ValidationRule(
        value = "has(self.podTemplateRef) != has(self.scalableRef)",
        message = "set either podTemplateRef or scalableRef")
public record CapacityBufferSpec(
        @JsonPropertyDescription("How the room is kept. Only the default, buffer.x-k8s.io/active-capacity, is served.")
        @Size(max = 317)
        @Nullable
        String provisioningStrategy,

        @JsonPropertyDescription("A PodTemplate in this namespace that gives the shape of a pod.") @Nullable
        TemplateRef podTemplateRef,

        @JsonPropertyDescription("A workload in this namespace whose next pod gives the shape.") @Nullable
        ScalableRef scalableRef,

        @JsonPropertyDescription("For how many pods to keep room. Beside percentage, the larger counts.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        @Nullable
        Integer replicas,

        @JsonPropertyDescription(
                "The same as a percentage of the workload's replicas, rounded up. It needs scalableRef.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        @Nullable
        Integer percentage,

        @JsonPropertyDescription(
                "The most that these pods may request together, as a quantity for each resource. Without a count, room is kept for as many as fit.")
        @Size(max = 32)
        @Nullable
        Map<String, JsonNode> limits) {

    @RegisterForReflection
    public record TemplateRef(
            @JsonPropertyDescription("The PodTemplate's name.") @Required @Size(max = 317) @Nullable
            String name) {}

    @RegisterForReflection
    public record ScalableRef(
            @JsonPropertyDescription("The workload's API group, such as apps.") @Size(max = 317) @Nullable
            String apiGroup,

            @JsonPropertyDescription("The workload's kind, such as Deployment.") @Required @Size(max = 317) @Nullable
            String kind,

            @JsonPropertyDescription("The workload's name.") @Required @Size(max = 317) @Nullable
            String name) {}
}
