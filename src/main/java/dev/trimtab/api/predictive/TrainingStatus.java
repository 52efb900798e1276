package dev.trimtab.api.predictive;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record TrainingStatus(
        @JsonPropertyDescription("When the model in use was trained, as an RFC 3339 time.") @Nullable
        String lastTrained,

        @JsonPropertyDescription(
                "How much more history the first forecast needs, as a duration. It is absent once there is"
                        + " enough.")
        @Nullable
        String missingHistory,

        @JsonPropertyDescription(
                "The error of forecasts ten minutes ahead on the last day of the history, such as 4.2%. It"
                        + " is the sum of the absolute errors divided by the sum of the values.")
        @Nullable
        String recentError,

        @JsonPropertyDescription(
                "The RFC 3339 time of a lasting change in the load, before which the history was left out"
                        + " of training. It is absent if none was left out.")
        @Nullable
        String changePoint) {}
