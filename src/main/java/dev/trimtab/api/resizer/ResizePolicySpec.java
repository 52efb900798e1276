package dev.trimtab.api.resizer;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
@ValidationRule(
        value = "self.acceptanceOffset >= self.recommendationOffset",
        message = "acceptanceOffset must be at least recommendationOffset")
public record ResizePolicySpec(
        @Required @Nullable TargetRef targetRef,
        @Required @Nullable String container,
        @Required @Nullable Map<String, JsonNode> base,
        @Nullable Map<String, JsonNode> perNode,
        @Default("20") @Min(0) @Max(100) @Nullable Integer acceptanceOffset,
        @Default("10") @Min(0) @Max(100) @Nullable Integer recommendationOffset,
        @Nullable String scaleUpDelay,
        @Nullable String scaleDownDelay) {

    /** A workload in the policy's own namespace. */
    @RegisterForReflection
    public record TargetRef(
            @Nullable String apiVersion,

            @Required @Pattern("^(Deployment|StatefulSet|DaemonSet)$") @Nullable
            String kind,

            @Required @Nullable String name) {}
}
