package dev.trimtab.api.horizontal;

import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record MetricIdentifier(
        @Required @Size(max = 1024) @Nullable String name,
        @Nullable Labels selector) {
    @RegisterForReflection
    public record Labels(
            @Size(max = 100) @Nullable Map<String, String> matchLabels,
            @Size(max = 100) @Nullable List<Expression> matchExpressions) {}

    @RegisterForReflection
    public record Expression(
            @Required @Size(max = 317) @Nullable String key,
            @Required @Size(max = 63) @Nullable String operator,
            @Size(max = 1000) @Nullable List<String> values) {}
}
