package dev.trimtab.api.predictive;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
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
 * The settings of training. It is a class because a FittingJob has the same fields beside its own, which the CRD
 * generator can only take from a superclass.
 */
@RegisterForReflection
public class Fitting {
    @JsonPropertyDescription(
            "The cycles that the forecast follows: daily needs a day of history, weekly a week and yearly"
                    + " 52 weeks. The default, auto, starts after a day and adds the week once the history shows one.")
    public @Nullable Season seasonality;

    @JsonPropertyDescription("The hour of the daily training, in UTC; the default is 4. The minute is derived from the"
            + " object's name.")
    @Min(0)
    @Max(23)
    public @Nullable Integer executeOn;

    @JsonPropertyDescription(
            "Tunes the search for a lasting change in the load. Training leaves out the history before the"
                    + " latest such change, if enough remains.")
    public @Nullable ChangePoints changePointDetectionConfig;

    @JsonPropertyDescription(
            "Free text that a fitting image finds under customConfig in /fittingjob-config/config.json. The"
                    + " built-in forecaster ignores it.")
    @Size(max = 65_536)
    public @Nullable String customConfig;

    @JsonPropertyDescription(
            "The fitting image: a container image that trains in place of Trimtab's built-in forecaster. It"
                    + " is ignored outside the namespaces in --custom-fitting-namespaces, and if it is Intelligent"
                    + " HPA's stock image.")
    @Size(max = 1024)
    public @Nullable String image;

    @JsonPropertyDescription(
            "When the fitting image is pulled: Always, IfNotPresent or Never. The built-in forecaster" + " ignores it.")
    @Size(max = 63)
    public @Nullable String imagePullPolicy;

    @JsonPropertyDescription(
            "The service account of the fitting image's pod; under an IntelligentHorizontalPodAutoscaler,"
                    + " the default is a generated one that may write the forecast's ConfigMap. The built-in"
                    + " forecaster ignores it.")
    @Size(max = 253)
    public @Nullable String serviceAccountName;

    @JsonPropertyDescription(
            "How many seconds the fitting image's Job may run; by default there is no limit. The built-in"
                    + " forecaster ignores it.")
    @Min(1)
    public @Nullable Long activeDeadlineSeconds;

    @JsonPropertyDescription(
            "How many times the fitting image's Job retries before it fails. The built-in forecaster" + " ignores it.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer backoffLimit;

    @JsonPropertyDescription(
            "How many pods of the fitting image's Job must succeed. The built-in forecaster ignores it.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer completions;

    @JsonPropertyDescription(
            "The affinity of the fitting image's pod, as in a pod spec. The built-in forecaster ignores it.")
    @PreserveUnknownFields
    public @Nullable JsonNode affinity;

    @JsonPropertyDescription(
            "The requests and limits of the fitting image's container. The built-in forecaster ignores it.")
    @PreserveUnknownFields
    public @Nullable JsonNode resources;

    @JsonPropertyDescription(
            "The tolerations of the fitting image's pod, as in a pod spec. The built-in forecaster ignores" + " it.")
    @Size(max = 256)
    public @Nullable List<JsonNode> tolerations;

    @JsonPropertyDescription("Volumes for the fitting image's pod, each mounted at / followed by its name; one named"
            + " fittingjob-config replaces the generated configuration. The built-in forecaster ignores it.")
    @Size(max = 256)
    public @Nullable List<JsonNode> volumes;

    @JsonPropertyDescription("Environment variables for the fitting image's container, as in a pod spec. The built-in"
            + " forecaster ignores it.")
    @Size(max = 256)
    public @Nullable List<JsonNode> env;

    @JsonPropertyDescription("Secrets and ConfigMaps whose entries become environment variables of the fitting image's"
            + " container. The built-in forecaster ignores it.")
    @Size(max = 256)
    public @Nullable List<EnvFromSource> envFrom;

    @JsonPropertyDescription("The Secrets with which the fitting image is pulled. The built-in forecaster ignores it.")
    @Size(max = 256)
    public @Nullable List<LocalObjectReference> imagePullSecrets;

    @JsonPropertyDescription(
            "Labels that a node must have to run the fitting image's pod. The built-in forecaster ignores" + " it.")
    @Size(max = 100)
    public @Nullable Map<String, String> nodeSelector;

    @JsonPropertyDescription("The arguments of the fitting image's container. The built-in forecaster ignores it.")
    @Size(max = 256)
    public @Nullable List<String> args;

    @JsonPropertyDescription(
            "The command that replaces the fitting image's entry point. The built-in forecaster ignores it.")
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
            @JsonPropertyDescription(
                    "The score, in percent, above which a difference between an earlier and a later stretch"
                            + " of history can count as a change. The default is 50, and a lower value finds more"
                            + " changes.")
            @Min(1)
            @Max(99)
            @Nullable
            Integer percentageThreshold,

            @JsonPropertyDescription(
                    "The length of each compared window in five-minute samples, at most 2016. The default"
                            + " is 100, and a smaller value is more sensitive and noisier.")
            @Min(1)
            @Max(Integer.MAX_VALUE)
            @Nullable
            Integer windowSize,

            @JsonPropertyDescription("The number of windows taken from the earlier stretch of history, at most 300. The"
                    + " default is 50.")
            @Min(1)
            @Max(Integer.MAX_VALUE)
            @Nullable
            Integer trajectoryRows,

            @JsonPropertyDescription(
                    "The number of leading patterns (singular vectors) kept of the earlier stretch, at most"
                            + " 50. The default is 5, and more lets finer changes count.")
            @Min(1)
            @Max(Integer.MAX_VALUE)
            @Nullable
            Integer trajectoryFeatures,

            @JsonPropertyDescription("The number of windows taken from the later stretch of history, at most 300. The"
                    + " default is 50.")
            @Min(1)
            @Max(Integer.MAX_VALUE)
            @Nullable
            Integer testRows,

            @JsonPropertyDescription(
                    "The number of leading patterns (singular vectors) kept of the later stretch, at most"
                            + " 50. The default is 5, and more lets finer changes count.")
            @Min(1)
            @Max(Integer.MAX_VALUE)
            @Nullable
            Integer testFeatures,

            @JsonPropertyDescription(
                    "The distance between the two stretches in five-minute samples, at most 105120. The"
                            + " default is 288, one day; keep it a whole number of days.")
            @Min(1)
            @Max(Integer.MAX_VALUE)
            @Nullable
            Integer lag) {}
}
