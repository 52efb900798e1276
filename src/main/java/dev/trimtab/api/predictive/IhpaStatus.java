package dev.trimtab.api.predictive;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record IhpaStatus(
        @JsonPropertyDescription("The metadata.generation that this status was computed from.")
        long observedGeneration,

        @JsonPropertyDescription(
                "How the forecasts reach the HPA. With ExternalMetrics it reads them as additional External"
                        + " metrics, and with MinReplicas Trimtab raises its minimum.")
        @Nullable
        String route,

        @JsonPropertyDescription(
                "The most replicas that any forecast needs now, within minReplicas and maxReplicas. It is"
                        + " absent while no forecast is published.")
        @Nullable
        Integer forecastReplicas,

        @JsonPropertyDescription("One entry for each metric that is forecast.")
        List<MetricStatus> metrics,

        @JsonPropertyDescription(
                "Reconciled, ForecastReady and MetricsAvailable tell whether the generated objects, the"
                        + " forecasts and the provider's values are in order. TargetKnown and CustomFitting appear"
                        + " only when False: the workload or its request is missing, or a fitting image is not"
                        + " allowed.")
        List<StatusCondition> conditions) {
    @RegisterForReflection
    public record MetricStatus(
            @JsonPropertyDescription("The metric's name: cpu, memory or that of an External metric.")
            String name,

            @JsonPropertyDescription("The name of the Estimator in this namespace that holds the metric's forecast.")
            String estimator,

            @JsonPropertyDescription("Whether a forecast of this metric is published.")
            boolean ready,

            @JsonPropertyDescription(
                    "The replicas that this metric's forecast needs now. It is absent while none is" + " published.")
            @Nullable
            Integer forecastReplicas,

            @JsonPropertyDescription(
                    "The result of the last training by the built-in forecaster. It is empty before the"
                            + " first, and with a fitting image.")
            TrainingStatus training) {}
}
