package dev.trimtab.api.predictive;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record EstimatorSpec(
        @JsonPropertyDescription("With adjust, the default, the latest measurements correct the forecast. With raw, the"
                + " trained model alone decides.")
        @Nullable
        Mode mode,

        @JsonPropertyDescription(
                "How many minutes ahead to look; the default is 5. The highest forecast within that time is"
                        + " published, so set it to about the time that a pod takes to become ready.")
        @Min(1)
        @Max(1440)
        @Nullable
        Integer gapMinutes,

        @JsonPropertyDescription(
                "The name of the external metric that gives the forecast, in at most 253 characters without"
                        + " spaces, / or %. The suffixes .raw, .lower and .upper give the other values of"
                        + " status.forecast.")
        @Required
        @Size(max = 1024)
        @Nullable
        String metricName,

        @JsonPropertyDescription("The labels of the published metric, as key:value strings. An HPA's metric selector is"
                + " matched against them.")
        @Required
        @Size(max = 100)
        @Nullable
        List<String> metricTags,

        @JsonPropertyDescription("The name of the measured metric at the provider. The default is metricName.")
        @Size(max = 1024)
        @Nullable
        String baseMetricName,

        @JsonPropertyDescription(
                "The labels that select the measured metric's series at the provider, as key:value strings.")
        @Size(max = 100)
        @Nullable
        List<String> baseMetricTags,

        @JsonPropertyDescription("Where the measured metric is read.") @Required @Nullable
        MetricProvider provider,

        @JsonPropertyDescription(
                "Names the ConfigMap in this namespace that holds the forecast as CSV, by default one with"
                        + " this Estimator's name. The FittingJob that names the same ConfigMap trains the forecast.")
        @Required
        @Nullable
        LocalObjectReference dataConfigMap) {
    @RegisterForReflection
    public enum Mode {
        @JsonProperty("adjust")
        ADJUST,
        @JsonProperty("raw")
        RAW
    }
}
