package dev.trimtab.api.horizontal;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
@ValidationRule(
        value = "!has(self.minReplicas) || self.minReplicas <= self.maxReplicas",
        message = "maxReplicas must be at least minReplicas")
public record HorizontalScalerSpec(
        @JsonPropertyDescription(
                "The workload to scale: any object in this namespace that has a scale subresource. While an"
                        + " HPA has the same target, this scaler does nothing.")
        @Required
        @Nullable
        ObjectReference scaleTargetRef,

        @JsonPropertyDescription(
                "The fewest replicas to run; the default is 1. A value of 0 needs an Object, External or Prometheus metric, or schedules with an empty list of metrics.")
        @Default("1")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        @Nullable
        Integer minReplicas,

        @JsonPropertyDescription("The most replicas to run. It must be at least minReplicas.")
        @Required
        @Min(1)
        @Max(Integer.MAX_VALUE)
        @Nullable
        Integer maxReplicas,

        @JsonPropertyDescription(
                "The metrics to follow, by default 80% CPU utilization. Each proposes a replica count and"
                        + " the largest wins; one that cannot be read blocks scaling down. Beside schedules, an empty list means no metric at all.")
        @Size(max = 64)
        @Nullable
        List<MetricSpec> metrics,

        @JsonPropertyDescription("Limits on how fast the replica count changes. Without it, the count is the highest"
                + " proposal within --horizontal-pod-autoscaler-downscale-stabilization (5m by default), and"
                + " one step at most doubles it or takes it to 4.")
        @Nullable
        BehaviorSpec behavior,

        @JsonPropertyDescription("Floors for the replica count at set times. The highest that is open counts.")
        @Size(max = 32)
        @Nullable
        List<ScheduleSpec> schedules,

        @JsonPropertyDescription("A floor for the replica count while every metric fails.") @Nullable
        FallbackSpec fallback) {}
