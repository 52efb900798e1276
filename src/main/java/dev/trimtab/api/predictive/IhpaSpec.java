package dev.trimtab.api.predictive;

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
        @Nullable Look estimator,
        @Required @Nullable MetricProvider metricProvider,
        @Required @Nullable Template template) {
    @RegisterForReflection
    public record Look(@Min(1) @Max(1440) @Nullable Integer gapMinutes, EstimatorSpec.@Nullable Mode mode) {}

    @RegisterForReflection
    public record Template(
            @PreserveUnknownFields @Nullable JsonNode metadata,
            @Required @Nullable Autoscaler spec) {}

    @RegisterForReflection
    public record Autoscaler(
            @Required @Nullable CrossVersionObjectReference scaleTargetRef,
            @Min(0) @Max(Integer.MAX_VALUE) @Nullable Integer minReplicas,

            @Required @Min(1) @Max(Integer.MAX_VALUE) @Nullable
            Integer maxReplicas,

            @Size(max = Autoscaler.MOST_METRICS) @Nullable List<MetricSpec> metrics,
            @Nullable HorizontalPodAutoscalerBehavior behavior) {
        public static final int MOST_METRICS = 20;
    }

    @RegisterForReflection
    public record MetricSpec(
            @Required @Nullable String type,
            @Nullable ResourceMetricSource resource,
            @Nullable ExternalMetricSource external,
            @Nullable ContainerResourceMetricSource containerResource,
            @Nullable PodsMetricSource pods,
            @Nullable ObjectMetricSource object,
            @Nullable Fitting fittingJob) {}
}
