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
        @JsonPropertyDescription(
                "The workload whose pods are sized, in this namespace. It must be the topmost Deployment,"
                        + " ReplicaSet, StatefulSet, DaemonSet, Job, CronJob or ReplicationController, or another kind"
                        + " whose scale subresource has a selector.")
        @Required
        @Nullable
        TargetRef targetRef,

        @JsonPropertyDescription(
                "The recommender that fills in the status, as a list of at most one. An empty list means"
                        + " the one named default.")
        @Nullable
        List<RecommenderName> recommenders,

        @JsonPropertyDescription(
                "Whether and how pods get the recommended requests. Without it the mode is Recreate, and with it"
                        + " updateMode must be set.")
        @Nullable
        Updates updatePolicy,

        @JsonPropertyDescription(
                "Bounds and other settings for single containers. Without it, the CPU and memory of every"
                        + " container are sized.")
        @Nullable
        Containers resourcePolicy,

        @JsonPropertyDescription("Extra CPU for each container while its pod starts, in any update mode. It needs the"
                + " feature gate CPUStartupBoost.")
        @Nullable
        Boost startupBoost) {

    @RegisterForReflection
    public record TargetRef(
            @JsonPropertyDescription("The workload's API group and version, such as apps/v1.") @Nullable
            String apiVersion,

            @JsonPropertyDescription("The workload's kind, such as Deployment.") @Required @Nullable
            String kind,

            @JsonPropertyDescription("The workload's name.") @Required @Nullable
            String name) {}

    @RegisterForReflection
    public record RecommenderName(
            @JsonPropertyDescription("The recommender's name. Trimtab recommends if this is its --recommender-name, and"
                    + " otherwise applies what the other recommender writes to the status.")
            @Required
            @Nullable
            String name) {}

    @RegisterForReflection
    public record Updates(
            @JsonPropertyDescription(
                    "Off only recommends, Initial also sizes new pods, and Recreate or Auto also evicts"
                            + " running ones. InPlaceOrRecreate resizes running pods and evicts if that fails, while"
                            + " InPlace, which needs the feature gate InPlace, never evicts.")
            @Nullable
            Mode updateMode,

            @JsonPropertyDescription(
                    "With fewer live pods than this, none is disrupted, except one that is down for lack of"
                            + " memory. It must be at least 1, and the default is --min-replicas (2 by default).")
            @Max(Integer.MAX_VALUE)
            @Nullable
            Integer minReplicas,

            @JsonPropertyDescription(
                    "Restricts the update of a running pod, by eviction or in place, to pods in which one"
                            + " container meets all of these requirements. A container that lacks a CPU or a memory"
                            + " request always meets them.")
            @Nullable
            List<Requirement> evictionRequirements,

            @JsonPropertyDescription(
                    "A pod is due for an update if a container ran out of memory within this many seconds"
                            + " of starting and would now get more. It needs the feature gate PerVPAConfig, and the"
                            + " default is --evict-after-oom-threshold (10m by default).")
            @Min(1)
            @Max(Integer.MAX_VALUE)
            @Nullable
            Integer evictAfterOOMSeconds) {}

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
            @JsonPropertyDescription(
                    "The resources to compare, of cpu and memory. It is enough that one of them moves in"
                            + " the required direction.")
            @Required
            @Nullable
            List<String> resources,

            @JsonPropertyDescription("The required direction: TargetHigherThanRequests if the request would rise, or"
                    + " TargetLowerThanRequests if it would fall.")
            @Required
            @Nullable
            Direction changeRequirement) {}

    @RegisterForReflection
    public enum Direction {
        @JsonProperty("TargetHigherThanRequests")
        HIGHER,
        @JsonProperty("TargetLowerThanRequests")
        LOWER
    }

    @RegisterForReflection
    public record Containers(
            @JsonPropertyDescription(
                    "The settings for each container. A container uses the first entry with its name, or"
                            + " else the entry named *; entries are not merged.")
            @Nullable
            List<ContainerRules> containerPolicies) {}

    @RegisterForReflection
    public record ContainerRules(
            @JsonPropertyDescription("The container's name, or * for all containers that have no entry of their own. An"
                    + " entry without a name is refused.")
            @Nullable
            String containerName,

            @JsonPropertyDescription("Auto, the default, sizes the container. Off gives it no recommendation.")
            @Nullable
            ContainerMode mode,

            @JsonPropertyDescription(
                    "The lowest cpu and memory to recommend, as quantities. A pod can still get less where"
                            + " a LimitRange, a ResourceQuota or the largest node demands it.")
            @Nullable
            Map<String, IntOrString> minAllowed,

            @JsonPropertyDescription(
                    "The highest cpu and memory to recommend, as quantities no lower than minAllowed. A"
                            + " value of 0 counts as not set.")
            @Nullable
            Map<String, IntOrString> maxAllowed,

            @JsonPropertyDescription(
                    "The resources to size, of cpu and memory. The default is both, and an empty list means"
                            + " neither.")
            @Nullable
            List<String> controlledResources,

            @JsonPropertyDescription(
                    "RequestsAndLimits, the default, moves each limit with its request so that their ratio"
                            + " stays. RequestsOnly leaves the limits alone and keeps the requests within them.")
            @Nullable
            ControlledValues controlledValues,

            @JsonPropertyDescription(
                    "The factor, at least 1, by which the container's memory is multiplied to estimate its"
                            + " need after an out-of-memory kill. It needs the feature gate PerVPAConfig, and the"
                            + " default is --oom-bump-up-ratio (1.2 by default).")
            @Nullable
            IntOrString oomBumpUpRatio,

            @JsonPropertyDescription(
                    "The least memory added to that estimate after an out-of-memory kill, as a quantity of"
                            + " bytes. It needs the feature gate PerVPAConfig, and the default is"
                            + " --oom-min-bump-up-bytes (100Mi by default).")
            @Nullable
            IntOrString oomMinBumpUp,

            @JsonPropertyDescription("The length in seconds of the window from which each pod gives one memory peak. It"
                    + " needs the feature gate PerVPAConfig, and the default is --memory-aggregation-interval"
                    + " (24h by default).")
            @Min(1)
            @Max(Integer.MAX_VALUE)
            @Nullable
            Integer memoryAggregationIntervalSeconds,

            @JsonPropertyDescription(
                    "The number of memory windows without a sample after which the container's history is"
                            + " forgotten. It needs the feature gate PerVPAConfig, and the default is"
                            + " --memory-aggregation-interval-count (8 by default).")
            @Min(1)
            @Nullable
            Long memoryAggregationIntervalCount,

            @JsonPropertyDescription(
                    "Extra CPU for this container while its pod starts, in place of spec.startupBoost. It"
                            + " needs the feature gate CPUStartupBoost.")
            @Nullable
            Boost startupBoost) {}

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
    public record Boost(
            @JsonPropertyDescription(
                    "How far the CPU request of a new pod is raised above the recommendation, or above its"
                            + " own request if there is none. The flag --max-allowed-cpu-boost caps the result.")
            @Nullable
            CpuBoost cpu) {}

    @RegisterForReflection
    public record CpuBoost(
            @JsonPropertyDescription("Factor multiplies the CPU request by factor, and Quantity adds quantity to it.")
            @Required
            @Nullable
            BoostType type,

            @JsonPropertyDescription(
                    "The whole number, at least 1, by which the CPU request is multiplied. It is required"
                            + " for type Factor and refused for Quantity.")
            @Max(Integer.MAX_VALUE)
            @Nullable
            Integer factor,

            @JsonPropertyDescription("The CPU to add to the request, such as 500m. It is required for type Quantity and"
                    + " refused for Factor.")
            @Nullable
            IntOrString quantity,

            @JsonPropertyDescription(
                    "How many seconds the pod must have been Ready before the extra CPU is taken back in"
                            + " place. The default is 0.")
            @Max(Integer.MAX_VALUE)
            @Nullable
            Integer durationSeconds) {}

    @RegisterForReflection
    public enum BoostType {
        @JsonProperty("Factor")
        FACTOR,
        @JsonProperty("Quantity")
        QUANTITY
    }
}
