package dev.trimtab.api.predictive;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The route is {@code ExternalMetrics} or {@code MinReplicas}. */
@RegisterForReflection
public record IhpaStatus(
        long observedGeneration,
        @Nullable String route,
        @Nullable Integer forecastReplicas,
        List<MetricStatus> metrics,
        List<StatusCondition> conditions) {
    @RegisterForReflection
    public record MetricStatus(
            String name,
            String estimator,
            boolean ready,
            @Nullable Integer forecastReplicas,
            TrainingStatus training) {}
}
