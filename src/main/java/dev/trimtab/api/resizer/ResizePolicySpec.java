package dev.trimtab.api.resizer;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
@ValidationRule(
        value = "self.acceptanceOffset >= self.recommendationOffset",
        message = "acceptanceOffset must be at least recommendationOffset")
public record ResizePolicySpec(
        @JsonPropertyDescription("The workload whose pod template is changed, in this namespace.") @Required @Nullable
        TargetRef targetRef,

        @JsonPropertyDescription(
                "The name of the container, or sidecar init container, to size. If several policies name"
                        + " the same one, only the oldest acts.")
        @Required
        @Size(max = 253)
        @Nullable
        String container,

        @JsonPropertyDescription("The fixed part of the size, as quantities for at least one of cpu, memory and"
                + " ephemeral-storage. If cpu or memory is left out, the container's request and limit for it"
                + " are removed.")
        @Required
        @Size(max = 32)
        @Nullable
        Map<String, JsonNode> base,

        @JsonPropertyDescription(
                "The quantity of each resource to add for every node, ready or not; the default is 0. Each"
                        + " resource here must also be in base.")
        @Size(max = 32)
        @Nullable
        Map<String, JsonNode> perNode,

        @JsonPropertyDescription(
                "A size is left alone if it fits a node count within this percentage of the real one. The"
                        + " default is 20, and it must be at least recommendationOffset.")
        @Default("20")
        @Min(0)
        @Max(100)
        @Nullable
        Integer acceptanceOffset,

        @JsonPropertyDescription(
                "A new size is computed for a node count this percentage below the real one when growing,"
                        + " and above it when shrinking. The default is 10.")
        @Default("10")
        @Min(0)
        @Max(100)
        @Nullable
        Integer recommendationOffset,

        @JsonPropertyDescription("How long the container waits to grow, as a duration such as 5m; the default is 0s. It"
                + " counts from the last resize, or from when Trimtab's leader first saw the policy.")
        @Size(max = 63)
        @Nullable
        String scaleUpDelay,

        @JsonPropertyDescription(
                "How long the container waits to shrink, as a duration such as 5m; the default is 0s. It"
                        + " counts from the last resize, or from when Trimtab's leader first saw the policy.")
        @Size(max = 63)
        @Nullable
        String scaleDownDelay) {

    @RegisterForReflection
    public record TargetRef(
            @JsonPropertyDescription(
                    "The workload's API group and version. The default is apps/v1, and no other group is"
                            + " accepted.")
            @Size(max = 317)
            @Nullable
            String apiVersion,

            @JsonPropertyDescription("The workload's kind: Deployment, StatefulSet or DaemonSet.")
            @Required
            @Pattern("^(Deployment|StatefulSet|DaemonSet)$")
            @Nullable
            String kind,

            @JsonPropertyDescription("The workload's name.") @Required @Size(max = 253) @Nullable
            String name) {}
}
