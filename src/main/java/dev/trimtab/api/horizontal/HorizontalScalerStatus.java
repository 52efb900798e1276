package dev.trimtab.api.horizontal;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record HorizontalScalerStatus(
        @JsonPropertyDescription("The metadata.generation that this status was computed from.") @Nullable
        Long observedGeneration,

        @JsonPropertyDescription("When Trimtab last changed the replica count, as an RFC 3339 time.") @Nullable
        String lastScaleTime,

        @JsonPropertyDescription("The workload's replica count when it was last evaluated.") @Nullable
        Integer currentReplicas,

        @JsonPropertyDescription("The replica count that Trimtab last decided on.") @Nullable
        Integer desiredReplicas,

        @JsonPropertyDescription("The latest reading of each metric, in the order of spec.metrics.") @Nullable
        List<MetricStatus> currentMetrics,

        @JsonPropertyDescription(
                "Whether the workload can be scaled, whether its metrics give a replica count, and whether"
                        + " a limit has cut that count.")
        @Nullable
        List<ConditionStatus> conditions,

        @JsonPropertyDescription("The first three metrics against their targets, such as cpu: 45%/50%, for the Metrics"
                + " column of kubectl get.")
        @Nullable
        String summary,

        @JsonPropertyDescription("The window of a schedule that sets the floor now.") @Nullable
        WindowStatus openWindow,

        @JsonPropertyDescription("The window of a schedule that opens next.") @Nullable
        WindowStatus nextWindow) {

    @RegisterForReflection
    public record WindowStatus(
            @JsonPropertyDescription("The schedule's name.") String name,

            @JsonPropertyDescription("The floor while it is open.")
            int minReplicas,

            @JsonPropertyDescription("When it opens, as an RFC 3339 time.")
            String start,

            @JsonPropertyDescription("When it closes, as an RFC 3339 time.")
            String end) {}

    @RegisterForReflection
    public record MetricStatus(
            @JsonPropertyDescription(
                    "The kind of metric, as in the spec. For a metric that could not be read it is empty,"
                            + " and the entry has no other field.")
            @Nullable
            String type,

            @JsonPropertyDescription("The reading of a Resource metric.") @Nullable
            SourceStatus resource,

            @JsonPropertyDescription("The reading of a ContainerResource metric.") @Nullable
            SourceStatus containerResource,

            @JsonPropertyDescription("The reading of a Pods metric.") @Nullable
            SourceStatus pods,

            @JsonPropertyDescription("The reading of an Object metric.") @Nullable
            SourceStatus object,

            @JsonPropertyDescription("The reading of an External metric.") @Nullable
            SourceStatus external,

            @JsonPropertyDescription("The reading of a Prometheus metric.") @Nullable
            SourceStatus prometheus) {}

    @RegisterForReflection
    public record SourceStatus(
            @JsonPropertyDescription(
                    "The resource that was measured. Set only for Resource and ContainerResource metrics.")
            @Nullable
            String name,

            @JsonPropertyDescription("The container that was measured. Set only for ContainerResource metrics.")
            @Nullable
            String container,

            @JsonPropertyDescription("The object whose metric was read. Set only for Object metrics.") @Nullable
            ObjectReference describedObject,

            @JsonPropertyDescription(
                    "The metric's name and labels, as in the spec. Set only for Pods, Object and External"
                            + " metrics.")
            @Nullable
            MetricIdentifier metric,

            @JsonPropertyDescription("The measured level.") @Nullable
            CurrentValue current) {}

    @RegisterForReflection
    public record CurrentValue(
            @JsonPropertyDescription(
                    "The level of the metric as a whole, as a quantity. Set where the target is a value.")
            @Nullable
            String value,

            @JsonPropertyDescription("The level per pod, as a quantity.") @Nullable
            String averageValue,

            @JsonPropertyDescription(
                    "The usage as a percentage of the pods' requests. Set where the target is a" + " utilization.")
            @Nullable
            Integer averageUtilization) {}

    @RegisterForReflection
    public record ConditionStatus(
            @JsonPropertyDescription(
                    "The condition's name: AbleToScale, ScalingActive, ScalingLimited or ScaledToZero.")
            String type,

            @JsonPropertyDescription("Whether the condition holds: True, False or Unknown.")
            String status,

            @JsonPropertyDescription("The cause of the status, as one CamelCase word.") @Nullable
            String reason,

            @JsonPropertyDescription("The cause of the status in plain words.") @Nullable
            String message,

            @JsonPropertyDescription("When the status of this condition last changed, as an RFC 3339 time.") @Nullable
            String lastTransitionTime) {}
}
