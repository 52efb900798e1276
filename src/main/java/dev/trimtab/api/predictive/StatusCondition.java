package dev.trimtab.api.predictive;

import io.fabric8.generator.annotation.Required;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record StatusCondition(
        @Required String type,
        @Required String status,
        String reason,
        String message,
        @Nullable String lastTransitionTime) {
    /** The time is filled in when the status is written. */
    public static StatusCondition of(String type, boolean holds, String reason, String message) {
        return new StatusCondition(type, holds ? "True" : "False", reason, message, null);
    }
}
