package dev.trimtab.api.horizontal;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record MetricIdentifier(
        @JsonPropertyDescription(
                "The metric's name in the custom or external metrics API. An external metric's name is sent"
                        + " in lower case.")
        @Required
        @Size(max = 1024)
        @Nullable
        String name,

        @JsonPropertyDescription("Labels that the metrics adapter uses to pick among the metric's series. Without a"
                + " selector, all series count.")
        @Nullable
        Labels selector) {
    @RegisterForReflection
    public record Labels(
            @JsonPropertyDescription("Labels that a series must have, with exactly these values.")
            @Size(max = 100)
            @Nullable
            Map<String, String> matchLabels,

            @JsonPropertyDescription("Conditions on a series' labels, all of which must hold.")
            @Size(max = 100)
            @Nullable
            List<Expression> matchExpressions) {}

    @RegisterForReflection
    public record Expression(
            @JsonPropertyDescription("The name of the label to test.") @Required @Size(max = 317) @Nullable
            String key,

            @JsonPropertyDescription("The test: In, NotIn, Exists or DoesNotExist.") @Required @Size(max = 63) @Nullable
            String operator,

            @JsonPropertyDescription(
                    "The values to compare the label with. In and NotIn need at least one, and the other"
                            + " operators take none.")
            @Size(max = 1000)
            @Nullable
            List<String> values) {}
}
