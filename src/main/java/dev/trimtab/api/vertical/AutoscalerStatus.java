package dev.trimtab.api.vertical;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record AutoscalerStatus(
        @JsonPropertyDescription(
                "The requests that the recommender advises. It is absent until there is usage to go by.")
        @Nullable
        Recommended recommendation,

        @JsonPropertyDescription(
                "Whether there is a recommendation, and what keeps it from being made or applied in full.")
        @Nullable
        List<StatusCondition> conditions,

        @JsonPropertyDescription("The metadata.generation that this status was computed from.") @Nullable
        Long observedGeneration) {

    @RegisterForReflection
    public record Recommended(
            @JsonPropertyDescription("One entry for each container that has a recommendation.") @Nullable
            List<RecommendedContainer> containerRecommendations) {}

    @RegisterForReflection
    public record RecommendedContainer(
            @JsonPropertyDescription("The container that this recommendation is for.") @Nullable
            String containerName,

            @JsonPropertyDescription(
                    "The recommended cpu and memory requests, within minAllowed and maxAllowed. By default"
                            + " they are the 90th percentile of usage plus 15%.")
            @Required
            @Nullable
            Map<String, IntOrString> target,

            @JsonPropertyDescription(
                    "A running pod whose request is below this quantity is due for an update. The bound is"
                            + " lower while the history is short.")
            @Nullable
            Map<String, IntOrString> lowerBound,

            @JsonPropertyDescription(
                    "A running pod whose request is above this quantity is due for an update. The bound is"
                            + " higher while the history is short.")
            @Nullable
            Map<String, IntOrString> upperBound,

            @JsonPropertyDescription(
                    "The target before minAllowed and maxAllowed are applied. No pod is given this size.")
            @Nullable
            Map<String, IntOrString> uncappedTarget) {}

    @RegisterForReflection
    public record StatusCondition(
            @JsonPropertyDescription("The condition's name. Trimtab sets RecommendationProvided, NoPodsMatched,"
                    + " ConfigUnsupported, UpdateBlocked and RecommendationCapped.")
            @Required
            @Nullable
            String type,

            @JsonPropertyDescription("Whether the condition holds: True, False or Unknown.") @Required @Nullable
            String status,

            @JsonPropertyDescription("When the status of this condition last changed, as an RFC 3339 time.") @Nullable
            String lastTransitionTime,

            @JsonPropertyDescription("The cause of the status, as one CamelCase word.") @Nullable
            String reason,

            @JsonPropertyDescription("The cause of the status in plain words.") @Nullable
            String message,

            @JsonPropertyDescription("The metadata.generation that this condition was computed from.") @Nullable
            Long observedGeneration) {}
}
