package dev.trimtab.api.predictive;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values are quantities in Datadog's units, and count until they expire. */
@RegisterForReflection
public record EstimatorStatus(
        @Nullable Published forecast,
        @Nullable Measured external,
        @Nullable TrainingStatus training,
        @Nullable List<StatusCondition> conditions) {
    @RegisterForReflection
    public record Published(String value, String raw, String lower, String upper, String expires) {}

    /** An IHPA's own External metric. Without a value, the provider gave none. */
    @RegisterForReflection
    public record Measured(
            String name,
            String selector,
            @Nullable String value,
            @Nullable String expires) {}
}
