package dev.trimtab.api.vertical;

import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record AutoscalerStatus(
        @Nullable Recommended recommendation,
        @Nullable List<StatusCondition> conditions,
        @Nullable Long observedGeneration) {

    @RegisterForReflection
    public record Recommended(@Nullable List<RecommendedContainer> containerRecommendations) {}

    @RegisterForReflection
    public record RecommendedContainer(
            @Nullable String containerName,
            @Required @Nullable Map<String, IntOrString> target,
            @Nullable Map<String, IntOrString> lowerBound,
            @Nullable Map<String, IntOrString> upperBound,
            @Nullable Map<String, IntOrString> uncappedTarget) {}

    @RegisterForReflection
    public record StatusCondition(
            @Required @Nullable String type,
            @Required @Nullable String status,
            @Nullable String lastTransitionTime,
            @Nullable String reason,
            @Nullable String message,
            @Nullable Long observedGeneration) {}
}
