package dev.trimtab.api.horizontal;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record BehaviorSpec(
        @JsonPropertyDescription(
                "The rules for adding replicas. By default there is no stabilization, and 4 pods or 100%,"
                        + " whichever is more, may be added in 15 seconds.")
        @Nullable
        RulesSpec scaleUp,

        @JsonPropertyDescription("The rules for removing replicas. By default all surplus pods may go at once when the"
                + " stabilization window has passed.")
        @Nullable
        RulesSpec scaleDown) {
    @RegisterForReflection
    public record RulesSpec(
            @JsonPropertyDescription(
                    "How many seconds of past proposals count; the one that moves least in this direction"
                            + " is used. The default is 0 for scaleUp, and"
                            + " --horizontal-pod-autoscaler-downscale-stabilization (5m by default) for scaleDown.")
            @Min(0)
            @Max(3600)
            @Nullable
            Integer stabilizationWindowSeconds,

            @JsonPropertyDescription(
                    "Max, the default, follows the policy that allows the largest change, and Min the one"
                            + " that allows the smallest. Disabled turns off scaling in this direction.")
            @Pattern("^(Max|Min|Disabled)$")
            @Nullable
            String selectPolicy,

            @JsonPropertyDescription(
                    "Limits on the change within a period. The default is 4 pods or 100% in 15 seconds for"
                            + " scaleUp, and 100% in 15 seconds for scaleDown.")
            @Size(min = 1, max = 64)
            @Nullable
            List<PolicySpec> policies,

            @JsonPropertyDescription(
                    "The fraction by which a metric may miss its target in this direction without causing a"
                            + " change, such as 0.05 for 5%. The default is --horizontal-pod-autoscaler-tolerance (0.1"
                            + " by default).")
            @Nullable
            JsonNode tolerance) {}

    @RegisterForReflection
    public record PolicySpec(
            @JsonPropertyDescription("The unit of value: Pods, or Percent of the replicas at the start of the period.")
            @Required
            @Pattern("^(Pods|Percent)$")
            @Nullable
            String type,

            @JsonPropertyDescription(
                    "The most pods, or the highest percentage, that may be added or removed within the" + " period.")
            @Required
            @Min(1)
            @Max(Integer.MAX_VALUE)
            @Nullable
            Integer value,

            @JsonPropertyDescription("The length of the period in seconds, counted back from now.")
            @Required
            @Min(1)
            @Max(1800)
            @Nullable
            Integer periodSeconds) {}
}
