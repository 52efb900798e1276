package dev.trimtab.api.horizontal;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record FallbackSpec(
        @JsonPropertyDescription("The fewest replicas to run while every metric fails. maxReplicas still holds.")
        @Required
        @Min(1)
        @Max(Integer.MAX_VALUE)
        @Nullable
        Integer replicas,

        @JsonPropertyDescription("How long every metric must have failed first. The default is 180.")
        @Min(0)
        @Max(86400)
        @Nullable
        Integer afterSeconds) {}
