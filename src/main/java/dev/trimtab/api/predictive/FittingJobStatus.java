package dev.trimtab.api.predictive;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;

@RegisterForReflection
public record FittingJobStatus(
        @JsonPropertyDescription(
                "What does the training: built-in for Trimtab's own forecaster, or else the fitting image.")
        String fitter,

        @JsonPropertyDescription("The time of the daily training, as a cron expression in UTC.")
        String schedule,

        @JsonPropertyDescription("Reconciled tells whether the CronJob and its ConfigMap are up to date. CustomFitting"
                + " appears, as False, only if the image is not allowed in this namespace.")
        List<StatusCondition> conditions) {}
