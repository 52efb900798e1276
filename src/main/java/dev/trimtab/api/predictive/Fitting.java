package dev.trimtab.api.predictive;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.crd.generator.annotation.PreserveUnknownFields;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.EnvFromSource;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The settings of training. All from {@code customConfig} on are for a fitting image. It is a class because a
 * FittingJob has the same fields beside its own, which the CRD generator can only take from a superclass.
 */
@RegisterForReflection
public class Fitting {
    public @Nullable Season seasonality;

    @Min(0)
    @Max(23)
    public @Nullable Integer executeOn;

    public @Nullable ChangePoints changePointDetectionConfig;

    @Size(max = 65_536)
    public @Nullable String customConfig;

    @Size(max = 1024)
    public @Nullable String image;

    @Size(max = 63)
    public @Nullable String imagePullPolicy;

    @Size(max = 253)
    public @Nullable String serviceAccountName;

    @Min(1)
    public @Nullable Long activeDeadlineSeconds;

    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer backoffLimit;

    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer completions;

    @PreserveUnknownFields
    public @Nullable JsonNode affinity;

    @PreserveUnknownFields
    public @Nullable JsonNode resources;

    @Size(max = 256)
    public @Nullable List<JsonNode> tolerations;

    @Size(max = 256)
    public @Nullable List<JsonNode> volumes;

    @Size(max = 256)
    public @Nullable List<JsonNode> env;

    @Size(max = 256)
    public @Nullable List<EnvFromSource> envFrom;

    @Size(max = 256)
    public @Nullable List<LocalObjectReference> imagePullSecrets;

    @Size(max = 100)
    public @Nullable Map<String, String> nodeSelector;

    @Size(max = 256)
    public @Nullable List<String> args;

    @Size(max = 256)
    public @Nullable List<String> command;

    @RegisterForReflection
    public enum Season {
        @JsonProperty("auto")
        AUTO,
        @JsonProperty("daily")
        DAILY,
        @JsonProperty("weekly")
        WEEKLY,
        @JsonProperty("yearly")
        YEARLY
    }

    @RegisterForReflection
    public record ChangePoints(
            @Min(1) @Max(99) @Nullable Integer percentageThreshold,
            @Min(1) @Max(Integer.MAX_VALUE) @Nullable Integer windowSize,
            @Min(1) @Max(Integer.MAX_VALUE) @Nullable Integer trajectoryRows,
            @Min(1) @Max(Integer.MAX_VALUE) @Nullable Integer trajectoryFeatures,
            @Min(1) @Max(Integer.MAX_VALUE) @Nullable Integer testRows,
            @Min(1) @Max(Integer.MAX_VALUE) @Nullable Integer testFeatures,
            @Min(1) @Max(Integer.MAX_VALUE) @Nullable Integer lag) {}
}
