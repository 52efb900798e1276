package dev.trimtab.api.predictive;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record StatusCondition(
        @JsonPropertyDescription("The condition's name. The description of the list says which ones occur.") @Required
        String type,

        @JsonPropertyDescription("Whether the condition holds: True, False or Unknown.") @Required
        String status,

        @JsonPropertyDescription("The cause of the status, as one CamelCase word.")
        String reason,

        @JsonPropertyDescription("The cause of the status in plain words.")
        String message,

        @JsonPropertyDescription("When the status of this condition last changed, as an RFC 3339 time.") @Nullable
        String lastTransitionTime) {
    /** The time is filled in when the status is written. */
    public static StatusCondition of(String type, boolean holds, String reason, String message) {
        return new StatusCondition(type, holds ? "True" : "False", reason, message, null);
    }
}
