package dev.trimtab.api.predictive;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tags are sorted {@code key:value} strings. */
@RegisterForReflection
public record EstimatorSpec(
        @Nullable Mode mode,
        @Min(1) @Max(1440) @Nullable Integer gapMinutes,
        @Required @Size(max = 1024) @Nullable String metricName,
        @Required @Size(max = 100) @Nullable List<String> metricTags,
        @Size(max = 1024) @Nullable String baseMetricName,
        @Size(max = 100) @Nullable List<String> baseMetricTags,
        @Required @Nullable MetricProvider provider,
        @Required @Nullable LocalObjectReference dataConfigMap) {
    @RegisterForReflection
    public enum Mode {
        @JsonProperty("adjust")
        ADJUST,
        @JsonProperty("raw")
        RAW
    }
}
