package dev.trimtab.scaler.predictive.spec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.api.horizontal.MetricSpec;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Selector;
import dev.trimtab.core.model.metric.Metric;
import dev.trimtab.core.model.metric.Target;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.MetricSpecs;
import dev.trimtab.scaler.predictive.publishing.Estimation;
import dev.trimtab.scaler.predictive.publishing.ForecastMetric;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the three kinds' specs are read with. */
public final class ForecastSpecs {
    /** Holds the status where the CRD has none. */
    public static final String STATUS_ANNOTATION = "trimtab.dev/status";

    private static final Set<Metric.Source> WITHOUT_HISTORY =
            Set.of(Metric.Source.PODS, Metric.Source.OBJECT, Metric.Source.CONTAINER_RESOURCE);
    private static final int LONGEST_GAP_MINUTES = 1440;

    private ForecastSpecs() {}

    /** Empty for a metric that an HPA can use, but of which no provider has a history. */
    static Optional<ForecastMetric> metric(String field, JsonNode entry, String namespace) {
        MetricSpec spec = bind(field, entry, MetricSpec.class);
        if (WITHOUT_HISTORY.contains(Metric.Source.ofType(spec.type()))) {
            return Optional.empty();
        }
        return switch (MetricSpecs.read(field, spec, namespace)) {
            case Metric.OfResource(String name, String _, Target target) ->
                Optional.ofNullable(Map.of(
                                        Resources.CPU,
                                        ForecastMetric.Type.CPU,
                                        Resources.MEMORY,
                                        ForecastMetric.Type.MEMORY)
                                .get(name))
                        .map(type -> new ForecastMetric(type, name, Selector.EVERYTHING, goal(target)));
            case Metric.External(String name, Selector selector, Target target) ->
                Optional.of(new ForecastMetric(
                        ForecastMetric.Type.EXTERNAL,
                        metricName(field + ".external.metric.name", name),
                        selector,
                        goal(target)));
            case Metric.OfQuery _ -> throw new BadInput(field + ".type: Prometheus is only for a HorizontalScaler");
            default -> Optional.empty();
        };
    }

    static String metricName(String field, @Nullable String name) {
        if (name == null || !name.matches("[^/%\\s]{1,253}")) {
            throw new BadInput(field + " must be a name of at most 253 characters, without spaces, / or %");
        }
        return name;
    }

    private static ForecastMetric.Goal goal(Target target) {
        return target.isUtilization()
                ? new ForecastMetric.Goal.Utilization(Math.toIntExact(target.amount()))
                : new ForecastMetric.Goal.PerPod(Quantity.ofMilli(target.amount(), Quantity.Notation.DECIMAL));
    }

    static <T> T bind(String field, JsonNode tree, Class<T> type) {
        if (!tree.isObject()) {
            throw new BadInput(field + " is required");
        }
        try {
            return Json.bind(tree, type);
        } catch (BadInput e) {
            throw new BadInput(field + "." + e.getMessage(), e);
        }
    }

    static JsonNode status(JsonNode object) {
        if (!object.path("status").isEmpty()) {
            return object.path("status");
        }
        try {
            return Json.parse(object.at("/metadata/annotations")
                                    .path(STATUS_ANNOTATION)
                                    .asText())
                            instanceof ObjectNode stored
                    ? stored
                    : Json.object();
        } catch (BadInput _) {
            return Json.object();
        }
    }

    static Duration gap(String field, @Nullable Integer minutes) {
        if (minutes != null && (minutes < 1 || minutes > LONGEST_GAP_MINUTES)) {
            throw new BadInput(field + ".gapMinutes must be between 1 and " + LONGEST_GAP_MINUTES + ", not " + minutes);
        }
        return minutes == null ? Estimation.DEFAULT_GAP : Duration.ofMinutes(minutes);
    }

    static String dataConfigMap(JsonNode spec, String otherwise) {
        String name = spec.at("/dataConfigMap/name").asText(otherwise);
        if (!name.matches("[a-z0-9][a-z0-9.-]{0,252}")) {
            throw new BadInput("spec.dataConfigMap.name must be the name of a ConfigMap");
        }
        return name;
    }
}
