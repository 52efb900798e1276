package dev.trimtab.api.predictive;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.crd.generator.annotation.PreserveUnknownFields;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.autoscaling.v2.ContainerResourceMetricSource;
import io.fabric8.kubernetes.api.model.autoscaling.v2.CrossVersionObjectReference;
import io.fabric8.kubernetes.api.model.autoscaling.v2.ExternalMetricSource;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscalerBehavior;
import io.fabric8.kubernetes.api.model.autoscaling.v2.ObjectMetricSource;
import io.fabric8.kubernetes.api.model.autoscaling.v2.PodsMetricSource;
import io.fabric8.kubernetes.api.model.autoscaling.v2.ResourceMetricSource;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record IhpaSpec(
        @JsonPropertyDescription(
                "How far ahead the forecasts look, and whether the latest measurements correct them. It"
                        + " applies to all metrics.")
        @Nullable
        Look estimator,

        @JsonPropertyDescription("Where the history and the current values of the metrics are read.")
        @Required
        @Nullable
        MetricProvider metricProvider,

        @JsonPropertyDescription("The HPA to generate. It is named after this object, with the prefix ihpa-.")
        @Required
        @Nullable
        Template template) {
    @RegisterForReflection
    public record Look(
            @JsonPropertyDescription(
                    "How many minutes ahead to look; the default is 5. The highest forecast within that"
                            + " time is published, so set it to about the time that a pod takes to become ready.")
            @Min(1)
            @Max(1440)
            @Nullable
            Integer gapMinutes,

            @JsonPropertyDescription(
                    "With adjust, the default, the latest measurements correct the forecast. With raw, the"
                            + " trained model alone decides.")
            EstimatorSpec.@Nullable Mode mode) {}

    @RegisterForReflection
    public record Template(
            @JsonPropertyDescription(
                    "Accepted and ignored. The generated HPA takes no name, label or annotation from it.")
            @PreserveUnknownFields
            @Nullable
            JsonNode metadata,

            @JsonPropertyDescription(
                    "The spec of an autoscaling/v2 HPA, in which each metric may also have a fittingJob.")
            @Required
            @Nullable
            Autoscaler spec) {}

    @RegisterForReflection
    public record Autoscaler(
            @JsonPropertyDescription(
                    "The apiVersion, kind and name of the workload to scale, in this namespace. Delete any"
                            + " other HPA that it has.")
            @Required
            @Nullable
            CrossVersionObjectReference scaleTargetRef,

            @JsonPropertyDescription(
                    "The fewest replicas to run; the default is 1. While status.route is MinReplicas, the"
                            + " generated HPA's minimum is raised above this to what the forecasts need.")
            @Min(0)
            @Max(Integer.MAX_VALUE)
            @Nullable
            Integer minReplicas,

            @JsonPropertyDescription(
                    "The most replicas to run, whatever the forecasts say. It must be at least minReplicas.")
            @Required
            @Min(1)
            @Max(Integer.MAX_VALUE)
            @Nullable
            Integer maxReplicas,

            @JsonPropertyDescription("The metrics to follow, by default 80% CPU utilization. External metrics and the"
                    + " Resource metrics cpu and memory are forecast, and all others go to the HPA without a"
                    + " forecast.")
            @Size(max = Autoscaler.MOST_METRICS)
            @Nullable
            List<MetricSpec> metrics,

            @JsonPropertyDescription(
                    "Limits on how fast the replica count changes, as in an HPA. They are copied to the"
                            + " generated one.")
            @Nullable
            HorizontalPodAutoscalerBehavior behavior) {
        public static final int MOST_METRICS = 20;
    }

    @RegisterForReflection
    public record MetricSpec(
            @JsonPropertyDescription(
                    "The kind of metric: Resource, ContainerResource, Pods, Object or External. Set the"
                            + " field of that name too.")
            @Required
            @Nullable
            String type,

            @JsonPropertyDescription("The pods' usage of a resource and its target, as in an HPA. It is forecast if the"
                    + " resource is cpu or memory.")
            @Nullable
            ResourceMetricSource resource,

            @JsonPropertyDescription(
                    "A metric from outside the cluster and its target, as in an HPA. It is forecast from"
                            + " the provider's series for this namespace.")
            @Nullable
            ExternalMetricSource external,

            @JsonPropertyDescription(
                    "One container's usage of a resource and its target, as in an HPA. It is not forecast.")
            @Nullable
            ContainerResourceMetricSource containerResource,

            @JsonPropertyDescription("A custom metric of each pod and its target, as in an HPA. It is not forecast.")
            @Nullable
            PodsMetricSource pods,

            @JsonPropertyDescription("A custom metric of one object and its target, as in an HPA. It is not forecast.")
            @Nullable
            ObjectMetricSource object,

            @JsonPropertyDescription(
                    "How and when this metric's forecast is trained. It is ignored for a metric that is not"
                            + " forecast.")
            @Nullable
            Fitting fittingJob) {}
}
