package dev.trimtab.api.horizontal;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record ObjectReference(
        @JsonPropertyDescription(
                "The object's API group and version, such as apps/v1. Only the group is used, and leaving"
                        + " it out means the core group.")
        @Size(max = 317)
        @Nullable
        String apiVersion,

        @JsonPropertyDescription("The object's kind, such as Deployment.") @Required @Size(max = 317) @Nullable
        String kind,

        @JsonPropertyDescription("The object's name, in the scaler's namespace.") @Required @Size(max = 317) @Nullable
        String name) {}
