package dev.trimtab.api.horizontal;

import io.fabric8.generator.annotation.Required;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record MetricIdentifier(
        @Required @Nullable String name, @Nullable Labels selector) {
    @RegisterForReflection
    public record Labels(
            @Nullable Map<String, String> matchLabels,
            @Nullable List<Expression> matchExpressions) {}

    @RegisterForReflection
    public record Expression(
            @Required @Nullable String key,
            @Required @Nullable String operator,
            @Nullable List<String> values) {}
}
