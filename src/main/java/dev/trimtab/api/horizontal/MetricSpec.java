package dev.trimtab.api.horizontal;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record MetricSpec(
        @JsonPropertyDescription(
                "The kind of metric: Resource, ContainerResource, Pods, Object, External or Prometheus. Set the field"
                        + " of that name, and none of the others.")
        @Required
        @Pattern("^(Resource|ContainerResource|Pods|Object|External|Prometheus)$")
        @Nullable
        String type,

        @JsonPropertyDescription("The pods' usage of CPU or memory, summed over each pod's containers and read from"
                + " metrics.k8s.io.")
        @Nullable
        ResourceSource resource,

        @JsonPropertyDescription("The usage of CPU or memory by one container of each pod, read from metrics.k8s.io.")
        @Nullable
        ContainerSource containerResource,

        @JsonPropertyDescription(
                "A metric that each of the workload's pods has, read from custom.metrics.k8s.io. Its target"
                        + " must be an averageValue.")
        @Nullable
        NamedSource pods,

        @JsonPropertyDescription(
                "A metric of one Kubernetes object, such as an Ingress, read from custom.metrics.k8s.io.")
        @Nullable
        ObjectSource object,

        @JsonPropertyDescription("A metric from outside the cluster, such as the length of a queue, read from"
                + " external.metrics.k8s.io. The matching series are summed.")
        @Nullable
        NamedSource external,

        @JsonPropertyDescription(
                "The result of a query to the Prometheus that --prometheus-url names. The namespace must be among --prometheus-query-namespaces.")
        @Nullable
        QuerySource prometheus) {

    @RegisterForReflection
    public record QuerySource(
            @JsonPropertyDescription("PromQL that gives exactly one number, which is not negative.")
            @Required
            @Size(min = 1, max = 4096)
            @Nullable
            String query,

            @JsonPropertyDescription("The level to aim for, as value or averageValue.") @Required @Nullable
            TargetSpec target) {}

    @RegisterForReflection
    public record ResourceSource(
            @JsonPropertyDescription("The resource to measure: cpu or memory.") @Required @Size(max = 317) @Nullable
            String name,

            @JsonPropertyDescription("The usage to aim for, as either averageUtilization or averageValue.")
            @Required
            @Nullable
            TargetSpec target) {}

    @RegisterForReflection
    public record ContainerSource(
            @JsonPropertyDescription("The resource to measure: cpu or memory.") @Required @Size(max = 317) @Nullable
            String name,

            @JsonPropertyDescription("The name of the container to measure in each pod.")
            @Required
            @Size(max = 317)
            @Nullable
            String container,

            @JsonPropertyDescription("The usage to aim for, as either averageUtilization or averageValue.")
            @Required
            @Nullable
            TargetSpec target) {}

    @RegisterForReflection
    public record NamedSource(
            @JsonPropertyDescription("The name and labels of the metric to read.") @Required @Nullable
            MetricIdentifier metric,

            @JsonPropertyDescription(
                    "The level to aim for. A Pods metric takes averageValue, and an External metric either"
                            + " value or averageValue.")
            @Required
            @Nullable
            TargetSpec target) {}

    @RegisterForReflection
    public record ObjectSource(
            @JsonPropertyDescription("The object whose metric is read.") @Required @Nullable
            ObjectReference describedObject,

            @JsonPropertyDescription("The name and labels of the metric to read.") @Required @Nullable
            MetricIdentifier metric,

            @JsonPropertyDescription("The level to aim for, as value or averageValue.") @Required @Nullable
            TargetSpec target) {}

    @RegisterForReflection
    public record TargetSpec(
            @JsonPropertyDescription(
                    "The kind of target: Utilization, Value or AverageValue. It chooses the amount for an"
                            + " Object metric; for the others, the amount that is set decides.")
            @Required
            @Pattern("^(Utilization|Value|AverageValue)$")
            @Nullable
            String type,

            @JsonPropertyDescription(
                    "The level to aim for in the metric as a whole, as a positive quantity. It applies to"
                            + " Object, External and Prometheus metrics.")
            @Nullable
            JsonNode value,

            @JsonPropertyDescription("The level to aim for per pod, as a positive quantity such as 500m or 1Gi.")
            @Nullable
            JsonNode averageValue,

            @JsonPropertyDescription(
                    "The usage to aim for, as a percentage of the pods' requests. It applies to Resource"
                            + " and ContainerResource metrics.")
            @Min(1)
            @Max(Integer.MAX_VALUE)
            @Nullable
            Integer averageUtilization) {}
}
