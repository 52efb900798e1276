package dev.trimtab.api.predictive;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.autoscaling.v2.MetricIdentifier;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public final class FittingJobSpec extends Fitting {
    @JsonPropertyDescription(
            "The name, which must be given, and the selector of the metric to train on. A fitting image"
                    + " receives the name and matchLabels, while the built-in forecaster reads the metric that the"
                    + " Estimator names.")
    public @Nullable MetricIdentifier metric;

    @JsonPropertyDescription(
            "The provider that a fitting image is told to read; it must be given. The built-in forecaster"
                    + " uses the Estimator's.")
    public @Nullable MetricProvider provider;

    @JsonPropertyDescription(
            "Names the ConfigMap in this namespace that receives the forecast as CSV, by default one with"
                    + " this FittingJob's name. The Estimator that names the same ConfigMap publishes it.")
    public @Nullable LocalObjectReference dataConfigMap;
}
