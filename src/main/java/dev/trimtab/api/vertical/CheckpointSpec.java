package dev.trimtab.api.vertical;

import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record CheckpointSpec(
        @Nullable String vpaObjectName, @Nullable String containerName) {}
