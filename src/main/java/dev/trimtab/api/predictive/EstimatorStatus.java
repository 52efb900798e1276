package dev.trimtab.api.predictive;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record EstimatorStatus(
        @JsonPropertyDescription(
                "The forecast that is being served, absent while there is none. Its values are quantities:"
                        + " nanocores for CPU, bytes for memory, and otherwise the metric's own unit.")
        @Nullable
        Published forecast,

        @JsonPropertyDescription(
                "The current value of the measured metric, so that Trimtab can serve it to the HPA too. It"
                        + " is set only for an External metric of an IntelligentHorizontalPodAutoscaler.")
        @Nullable
        Measured external,

        @JsonPropertyDescription(
                "The result of the last training by the built-in forecaster. It is empty before the first,"
                        + " and with a fitting image.")
        @Nullable
        TrainingStatus training,

        @JsonPropertyDescription("ForecastReady tells whether a forecast is published, and MetricsAvailable whether the"
                + " provider gives current values.")
        @Nullable
        List<StatusCondition> conditions) {
    @RegisterForReflection
    public record Published(
            @JsonPropertyDescription(
                    "The highest forecast from now to gapMinutes ahead. This is the value that an HPA" + " scales on.")
            String value,

            @JsonPropertyDescription(
                    "The forecast from the trained model alone, without correction by the latest" + " measurements.")
            String raw,

            @JsonPropertyDescription(
                    "The lower edge of the forecast's range. For the built-in forecaster it is the 10th"
                            + " percentile.")
            String lower,

            @JsonPropertyDescription(
                    "The upper edge of the forecast's range. For the built-in forecaster it is the 90th"
                            + " percentile.")
            String upper,

            @JsonPropertyDescription(
                    "The RFC 3339 time after which these values no longer count, unless Trimtab renews" + " them.")
            String expires) {}

    @RegisterForReflection
    public record Measured(
            @JsonPropertyDescription("The name of the External metric.")
            String name,

            @JsonPropertyDescription("The metric's label selector, as text.")
            String selector,

            @JsonPropertyDescription(
                    "The latest value from the provider, as a quantity. It is absent if the provider gave" + " none.")
            @Nullable
            String value,

            @JsonPropertyDescription(
                    "The RFC 3339 time after which the value counts as missing, unless Trimtab renews it.")
            @Nullable
            String expires) {}
}
