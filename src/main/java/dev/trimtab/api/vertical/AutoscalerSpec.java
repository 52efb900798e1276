package dev.trimtab.api.vertical;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every field may be null here, since a stored object need not have passed the webhook. */
@RegisterForReflection
public record AutoscalerSpec(
        @Required @JsonPropertyDescription("The controller whose pods are sized.") @Nullable
        TargetRef targetRef,

        @JsonPropertyDescription("At most one recommender; none means the default one.") @Nullable
        List<RecommenderName> recommenders,

        @JsonPropertyDescription("Whether and how running pods are changed.") @Nullable
        Updates updatePolicy,

        @JsonPropertyDescription("Bounds and modes for each container.") @Nullable
        Containers resourcePolicy,

        @JsonPropertyDescription("Extra CPU while a pod starts.") @Nullable
        Boost startupBoost) {

    @RegisterForReflection
    public record TargetRef(
            @Nullable String apiVersion,
            @Required @Nullable String kind,
            @Required @Nullable String name) {}

    @RegisterForReflection
    public record RecommenderName(@Required @Nullable String name) {}

    @RegisterForReflection
    public record Updates(
            @Nullable Mode updateMode,

            @Max(Integer.MAX_VALUE) @JsonPropertyDescription("With fewer live pods, none is disrupted.") @Nullable
            Integer minReplicas,

            @Nullable List<Requirement> evictionRequirements,
            @Min(1) @Max(Integer.MAX_VALUE) @Nullable Integer evictAfterOOMSeconds) {}

    @RegisterForReflection
    public enum Mode {
        @JsonProperty("Off")
        OFF,
        @JsonProperty("Initial")
        INITIAL,
        @JsonProperty("Recreate")
        RECREATE,
        @JsonProperty("InPlaceOrRecreate")
        IN_PLACE_OR_RECREATE,
        @JsonProperty("InPlace")
        IN_PLACE,
        @JsonProperty("Auto")
        AUTO
    }

    @RegisterForReflection
    public record Requirement(
            @Required @Nullable List<String> resources,
            @Required @Nullable Direction changeRequirement) {}

    @RegisterForReflection
    public enum Direction {
        @JsonProperty("TargetHigherThanRequests")
        HIGHER,
        @JsonProperty("TargetLowerThanRequests")
        LOWER
    }

    @RegisterForReflection
    public record Containers(@Nullable List<ContainerRules> containerPolicies) {}

    @RegisterForReflection
    public record ContainerRules(
            @JsonPropertyDescription("A container's name, or * for those that have no entry.") @Nullable
            String containerName,

            @Nullable ContainerMode mode,
            @Nullable Map<String, IntOrString> minAllowed,
            @Nullable Map<String, IntOrString> maxAllowed,
            @Nullable List<String> controlledResources,
            @Nullable ControlledValues controlledValues,
            @Nullable IntOrString oomBumpUpRatio,
            @Nullable IntOrString oomMinBumpUp,
            @Min(1) @Max(Integer.MAX_VALUE) @Nullable Integer memoryAggregationIntervalSeconds,
            @Min(1) @Nullable Long memoryAggregationIntervalCount,
            @Nullable Boost startupBoost) {}

    @RegisterForReflection
    public enum ContainerMode {
        @JsonProperty("Auto")
        AUTO,
        @JsonProperty("Off")
        OFF
    }

    @RegisterForReflection
    public enum ControlledValues {
        @JsonProperty("RequestsAndLimits")
        REQUESTS_AND_LIMITS,
        @JsonProperty("RequestsOnly")
        REQUESTS_ONLY
    }

    @RegisterForReflection
    public record Boost(@Nullable CpuBoost cpu) {}

    @RegisterForReflection
    public record CpuBoost(
            @Required @Nullable BoostType type,
            @Max(Integer.MAX_VALUE) @Nullable Integer factor,
            @Nullable IntOrString quantity,
            @Max(Integer.MAX_VALUE) @Nullable Integer durationSeconds) {}

    @RegisterForReflection
    public enum BoostType {
        @JsonProperty("Factor")
        FACTOR,
        @JsonProperty("Quantity")
        QUANTITY
    }
}
