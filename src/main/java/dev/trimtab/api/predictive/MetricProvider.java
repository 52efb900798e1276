package dev.trimtab.api.predictive;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.crd.generator.annotation.PreserveUnknownFields;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.EnvFromSource;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where history comes from. The name is {@code prometheus}, {@code datadog} or {@code embedded}. */
@RegisterForReflection
public record MetricProvider(
        @Size(max = 1024) @Nullable String name,
        @Nullable Datadog datadog,
        @PreserveUnknownFields @Nullable JsonNode prometheus) {
    @RegisterForReflection
    public record Datadog(
            @Size(max = 1024) @Nullable String apikey,
            @Size(max = 1024) @Nullable String appkey,
            @Size(max = 10) @Nullable List<EnvFromSource> keysFrom) {
        @Override
        public String toString() {
            return "Datadog keys";
        }
    }
}
