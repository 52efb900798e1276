package dev.trimtab.api.horizontal;

import io.fabric8.generator.annotation.Required;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

/** An object in the scaler's own namespace. */
@RegisterForReflection
public record ObjectReference(
        @Nullable String apiVersion,
        @Required @Nullable String kind,
        @Required @Nullable String name) {}
