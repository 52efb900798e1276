package dev.trimtab.api.horizontal;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

/** One metric. The field that {@code type} names is set, and no other. */
@RegisterForReflection
public record MetricSpec(
        @Required @Pattern("^(Resource|ContainerResource|Pods|Object|External)$") @Nullable
        String type,

        @Nullable ResourceSource resource,
        @Nullable ContainerSource containerResource,
        @Nullable NamedSource pods,
        @Nullable ObjectSource object,
        @Nullable NamedSource external) {

    @RegisterForReflection
    public record ResourceSource(
            @Required @Size(max = 317) @Nullable String name,
            @Required @Nullable TargetSpec target) {}

    @RegisterForReflection
    public record ContainerSource(
            @Required @Size(max = 317) @Nullable String name,
            @Required @Size(max = 317) @Nullable String container,
            @Required @Nullable TargetSpec target) {}

    @RegisterForReflection
    public record NamedSource(
            @Required @Nullable MetricIdentifier metric,
            @Required @Nullable TargetSpec target) {}

    @RegisterForReflection
    public record ObjectSource(
            @Required @Nullable ObjectReference describedObject,
            @Required @Nullable MetricIdentifier metric,
            @Required @Nullable TargetSpec target) {}

    @RegisterForReflection
    public record TargetSpec(
            @Required @Pattern("^(Utilization|Value|AverageValue)$") @Nullable
            String type,

            @Nullable JsonNode value,
            @Nullable JsonNode averageValue,
            @Min(1) @Max(Integer.MAX_VALUE) @Nullable Integer averageUtilization) {}
}
