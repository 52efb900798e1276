package dev.trimtab.api.horizontal;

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
        @Nullable RulesSpec scaleUp, @Nullable RulesSpec scaleDown) {
    @RegisterForReflection
    public record RulesSpec(
            @Min(0) @Max(3600) @Nullable Integer stabilizationWindowSeconds,
            @Pattern("^(Max|Min|Disabled)$") @Nullable String selectPolicy,
            @Size(min = 1, max = 64) @Nullable List<PolicySpec> policies,
            @Nullable JsonNode tolerance) {}

    @RegisterForReflection
    public record PolicySpec(
            @Required @Pattern("^(Pods|Percent)$") @Nullable String type,

            @Required @Min(1) @Max(Integer.MAX_VALUE) @Nullable
            Integer value,

            @Required @Min(1) @Max(1800) @Nullable Integer periodSeconds) {}
}
