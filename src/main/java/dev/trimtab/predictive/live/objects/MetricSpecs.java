package dev.trimtab.predictive.live.objects;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.cluster.decode.MetricSelectors;
import dev.trimtab.model.BadInput;
import dev.trimtab.model.Quantity;
import dev.trimtab.model.Resources;
import dev.trimtab.model.Selector;
import dev.trimtab.predictive.Metric;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one entry of an HPA's {@code metrics}. */
final class MetricSpecs {
    private static final Pattern NAME = Pattern.compile("[^/%\\s]{1,253}");
    private static final Set<String> WITHOUT_TWINS = Set.of("Pods", "Object", "ContainerResource");

    private MetricSpecs() {}

    /** Empty for a metric that an HPA can use, but of which no provider has a history. */
    static Optional<Metric> read(String field, JsonNode spec) {
        String type = spec.path("type").asText();
        return switch (type) {
            case "Resource" -> resource(field + ".resource", spec.path("resource"));
            case "External" -> Optional.of(external(field + ".external", spec.path("external")));
            default -> {
                if (!WITHOUT_TWINS.contains(type)) {
                    throw new BadInput(field + ".type: '" + type + "' is not a type of metric");
                }
                yield Optional.empty();
            }
        };
    }

    static String name(String field, @Nullable String name) {
        if (name == null || !NAME.matcher(name).matches()) {
            throw new BadInput(field + " must be a name of at most 253 characters, without spaces, / or %");
        }
        return name;
    }

    private static Optional<Metric> resource(String field, JsonNode source) {
        String name = name(field + ".name", source.path("name").asText());
        JsonNode target = source.path("target");
        Metric.Goal goal;
        if (target.has("averageUtilization") || !target.has("averageValue")) {
            int percent = target.path("averageUtilization").asInt();
            if (percent < 1) {
                throw new BadInput(field + ".target needs an averageUtilization or an averageValue above 0");
            }
            goal = new Metric.Goal.Utilization(percent);
        } else {
            goal = perPod(field + ".target.averageValue", target.path("averageValue"));
        }
        return Optional.ofNullable(Map.of(Resources.CPU, Metric.Type.CPU, Resources.MEMORY, Metric.Type.MEMORY)
                        .get(name))
                .map(type -> new Metric(type, name, Selector.EVERYTHING, goal));
    }

    private static Metric external(String field, JsonNode source) {
        String amount = source.path("target").has("value") ? "value" : "averageValue";
        return new Metric(
                Metric.Type.EXTERNAL,
                name(field + ".metric.name", source.at("/metric/name").asText()),
                MetricSelectors.read(field + ".metric.selector", source.at("/metric/selector")),
                perPod(field + ".target." + amount, source.path("target").path(amount)));
    }

    private static Metric.Goal perPod(String field, JsonNode amount) {
        try {
            Quantity quantity = Quantity.parse(amount.asText());
            if (quantity.signum() > 0) {
                return new Metric.Goal.PerPod(quantity);
            }
        } catch (IllegalArgumentException _) {
            // Reported below.
        }
        throw new BadInput(field + " must be a quantity above 0");
    }
}
