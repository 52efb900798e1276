package dev.trimtab.api.resizer;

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
        @Required @Nullable TargetRef targetRef,
        @Required @Size(max = 253) @Nullable String container,
        @Required @Size(max = 32) @Nullable Map<String, JsonNode> base,
        @Size(max = 32) @Nullable Map<String, JsonNode> perNode,
        @Default("20") @Min(0) @Max(100) @Nullable Integer acceptanceOffset,
        @Default("10") @Min(0) @Max(100) @Nullable Integer recommendationOffset,
        @Size(max = 63) @Nullable String scaleUpDelay,
        @Size(max = 63) @Nullable String scaleDownDelay) {

    /** A workload in the policy's own namespace. */
    @RegisterForReflection
    public record TargetRef(
            @Size(max = 317) @Nullable String apiVersion,

            @Required @Pattern("^(Deployment|StatefulSet|DaemonSet)$") @Nullable
            String kind,

            @Required @Size(max = 253) @Nullable String name) {}
}
