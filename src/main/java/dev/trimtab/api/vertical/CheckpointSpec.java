package dev.trimtab.api.vertical;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record CheckpointSpec(
        @JsonPropertyDescription(
                "The name of the VerticalPodAutoscaler, in this namespace. A checkpoint without it cannot"
                        + " be loaded.")
        @Nullable
        String vpaObjectName,

        @JsonPropertyDescription(
                "The name of the container, across all pods of the workload. A checkpoint without it cannot"
                        + " be loaded.")
        @Nullable
        String containerName) {}
