package dev.trimtab.api.horizontal;

import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

/** An object in the scaler's own namespace. */
@RegisterForReflection
public record ObjectReference(
        @Size(max = 317) @Nullable String apiVersion,
        @Required @Size(max = 317) @Nullable String kind,
        @Required @Size(max = 317) @Nullable String name) {}
