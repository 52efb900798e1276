package dev.trimtab.api.horizontal;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record HorizontalScalerStatus(
        @Nullable Long observedGeneration,
        @Nullable String lastScaleTime,
        @Nullable Integer currentReplicas,
        @Nullable Integer desiredReplicas,
        @Nullable List<MetricStatus> currentMetrics,
        @Nullable List<ConditionStatus> conditions,
        @Nullable String summary) {

    /** The entry of a metric that failed has an empty type and nothing else. */
    @RegisterForReflection
    public record MetricStatus(
            @Nullable String type,
            @Nullable SourceStatus resource,
            @Nullable SourceStatus containerResource,
            @Nullable SourceStatus pods,
            @Nullable SourceStatus object,
            @Nullable SourceStatus external) {}

    /** Repeats the fields that identify the metric in the spec. */
    @RegisterForReflection
    public record SourceStatus(
            @Nullable String name,
            @Nullable String container,
            @Nullable ObjectReference describedObject,
            @Nullable MetricIdentifier metric,
            @Nullable CurrentValue current) {}

    @RegisterForReflection
    public record CurrentValue(
            @Nullable String value,
            @Nullable String averageValue,
            @Nullable Integer averageUtilization) {}

    @RegisterForReflection
    public record ConditionStatus(
            String type,
            String status,
            @Nullable String reason,
            @Nullable String message,
            @Nullable String lastTransitionTime) {}
}
