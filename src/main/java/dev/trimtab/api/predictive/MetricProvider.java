package dev.trimtab.api.predictive;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.crd.generator.annotation.PreserveUnknownFields;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.EnvFromSource;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record MetricProvider(
        @JsonPropertyDescription("The provider: prometheus, which needs --prometheus-url, datadog, which needs"
                + " --datadog-url, or embedded, with which Trimtab records CPU and memory itself. With any"
                + " other name or none, the presence of the field datadog or else prometheus decides.")
        @Size(max = 1024)
        @Nullable
        String name,

        @JsonPropertyDescription("The keys for Datadog's API. The address comes from --datadog-url alone.") @Nullable
        Datadog datadog,

        @JsonPropertyDescription("Selects Prometheus if name names no provider and datadog is absent. Its content is"
                + " ignored, since the address and credentials come from Trimtab's flags.")
        @PreserveUnknownFields
        @Nullable
        JsonNode prometheus) {
    @RegisterForReflection
    public record Datadog(
            @JsonPropertyDescription(
                    "The Datadog API key in plain text, which overrides APIKey from keysFrom. It is never"
                            + " copied to generated objects or given to a fitting image.")
            @Size(max = 1024)
            @Nullable
            String apikey,

            @JsonPropertyDescription(
                    "The Datadog application key in plain text, which overrides APPKey from keysFrom. It is"
                            + " never copied to generated objects or given to a fitting image.")
            @Size(max = 1024)
            @Nullable
            String appkey,

            @JsonPropertyDescription(
                    "Secrets or ConfigMaps in this namespace with the entries APIKey and APPKey, in the"
                            + " form of a container's envFrom. Trimtab's service account needs the right to get them,"
                            + " and a fitting image receives them as environment variables.")
            @Size(max = 10)
            @Nullable
            List<EnvFromSource> keysFrom) {
        @Override
        public String toString() {
            return "Datadog keys";
        }
    }
}
