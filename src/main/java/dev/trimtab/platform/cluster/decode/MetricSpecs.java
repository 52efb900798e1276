package dev.trimtab.platform.cluster.decode;

import static dev.trimtab.platform.cluster.decode.SpecFields.name;
import static dev.trimtab.platform.cluster.decode.SpecFields.quantity;
import static dev.trimtab.platform.cluster.decode.SpecFields.reference;
import static dev.trimtab.platform.cluster.decode.SpecFields.required;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.api.horizontal.MetricIdentifier;
import dev.trimtab.api.horizontal.MetricSpec;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Selector;
import dev.trimtab.core.model.metric.Metric;
import dev.trimtab.core.model.metric.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks one entry of {@code spec.metrics}. As upstream, the amount that a target sets says what it is, not its type. */
public final class MetricSpecs {
    private static final int LONGEST_QUERY = 4096;

    private MetricSpecs() {}

    public static Metric read(String field, MetricSpec spec, String namespace) {
        if (Stream.<@Nullable Object>of(
                                spec.resource(),
                                spec.containerResource(),
                                spec.pods(),
                                spec.object(),
                                spec.external(),
                                spec.prometheus())
                        .filter(Objects::nonNull)
                        .count()
                > 1) {
            throw new BadInput(field + ": must set only the source that its type names");
        }
        return switch (Metric.Source.ofType(spec.type())) {
            case RESOURCE -> resource(field + ".resource", spec.resource());
            case CONTAINER_RESOURCE -> container(field + ".containerResource", spec.containerResource());
            case PODS -> pods(field + ".pods", spec.pods());
            case OBJECT -> object(field + ".object", spec.object(), namespace);
            case EXTERNAL -> external(field + ".external", spec.external());
            case PROMETHEUS -> query(field + ".prometheus", spec.prometheus());
            case UNKNOWN ->
                throw new BadInput(
                        field + ".type: must be Resource, ContainerResource, Pods, Object, External or Prometheus");
        };
    }

    private static Metric resource(String field, MetricSpec.@Nullable ResourceSource given) {
        MetricSpec.ResourceSource source = required(field, given);
        return new Metric.OfResource(
                name(field + ".name", source.name()),
                "",
                target(field, source.target(), Target.Type.UTILIZATION, Target.Type.AVERAGE_VALUE));
    }

    private static Metric container(String field, MetricSpec.@Nullable ContainerSource given) {
        MetricSpec.ContainerSource source = required(field, given);
        return new Metric.OfResource(
                name(field + ".name", source.name()),
                name(field + ".container", source.container()),
                target(field, source.target(), Target.Type.UTILIZATION, Target.Type.AVERAGE_VALUE));
    }

    private static Metric pods(String field, MetricSpec.@Nullable NamedSource given) {
        MetricSpec.NamedSource source = required(field, given);
        return new Metric.OfPods(
                metricName(field, source.metric()),
                selector(field, source.metric()),
                target(field, source.target(), Target.Type.AVERAGE_VALUE));
    }

    /** An Object target alone may set both amounts, and then its type chooses. */
    private static Metric object(String field, MetricSpec.@Nullable ObjectSource given, String namespace) {
        MetricSpec.ObjectSource source = required(field, given);
        boolean average = "AverageValue"
                .equals(required(field + ".target", source.target()).type());
        return new Metric.OfObject(
                reference(field + ".describedObject", source.describedObject(), namespace),
                metricName(field, source.metric()),
                selector(field, source.metric()),
                target(field, source.target(), average ? Target.Type.AVERAGE_VALUE : Target.Type.VALUE));
    }

    private static Metric external(String field, MetricSpec.@Nullable NamedSource given) {
        MetricSpec.NamedSource source = required(field, given);
        return new Metric.External(
                metricName(field, source.metric()),
                selector(field, source.metric()),
                target(field, source.target(), Target.Type.VALUE, Target.Type.AVERAGE_VALUE));
    }

    private static Metric query(String field, MetricSpec.@Nullable QuerySource given) {
        MetricSpec.QuerySource source = required(field, given);
        String query = required(field + ".query", source.query()).strip();
        if (query.isEmpty() || query.length() > LONGEST_QUERY) {
            throw new BadInput(field + ".query: must have 1 to " + LONGEST_QUERY + " characters");
        }
        return new Metric.OfQuery(query, target(field, source.target(), Target.Type.VALUE, Target.Type.AVERAGE_VALUE));
    }

    private static Target target(String source, MetricSpec.@Nullable TargetSpec given, Target.Type... allowed) {
        String field = source + ".target";
        MetricSpec.TargetSpec spec = required(field, given);
        List<Target> set = new ArrayList<>();
        for (Target.Type type : allowed) {
            String amountField = field + "." + fieldOf(type);
            Optional<Long> amount = switch (type) {
                case UTILIZATION ->
                    Optional.ofNullable(spec.averageUtilization()).map(Integer::longValue);
                case AVERAGE_VALUE -> quantity(amountField, spec.averageValue()).map(Quantity::milli);
                case VALUE -> quantity(amountField, spec.value()).map(Quantity::milli);
            };
            if (amount.filter(it -> it <= 0).isPresent()) {
                throw new BadInput(amountField + ": must be positive");
            }
            amount.ifPresent(it -> set.add(new Target(type, it)));
        }
        if (set.size() != 1) {
            throw new BadInput(field + ": must set "
                    + Arrays.stream(allowed).map(MetricSpecs::fieldOf).collect(Collectors.joining(" or "))
                    + (set.isEmpty() ? "" : ", not both"));
        }
        return set.getFirst();
    }

    private static String fieldOf(Target.Type type) {
        return switch (type) {
            case UTILIZATION -> "averageUtilization";
            case AVERAGE_VALUE -> "averageValue";
            case VALUE -> "value";
        };
    }

    private static String metricName(String source, @Nullable MetricIdentifier metric) {
        return name(
                source + ".metric.name", required(source + ".metric", metric).name());
    }

    private static Selector selector(String source, @Nullable MetricIdentifier metric) {
        MetricIdentifier.Labels labels = required(source + ".metric", metric).selector();
        return labels == null
                ? Selector.EVERYTHING
                : MetricSelectors.read(source + ".metric.selector", Json.tree(labels));
    }

    /** A metric's selector is sent as text, where a key or value with a comma in it would become another requirement. */
    public static final class MetricSelectors {
        private static final Pattern LABEL_KEY = Pattern.compile("[A-Za-z0-9][\\w./-]{0,316}");
        private static final Pattern LABEL_VALUE = Pattern.compile("[\\w.-]{0,63}");

        private MetricSelectors() {}

        /** Throws {@link BadInput} that names the field. None selects everything. */
        public static Selector read(String field, JsonNode given) {
            try {
                Selector selector = given.isObject() ? Fields.selector(given) : Selector.EVERYTHING;
                selector.requirements().forEach(MetricSelectors::check);
                return selector;
            } catch (BadInput e) {
                throw new BadInput(field + ": " + e.getMessage(), e);
            }
        }

        private static void check(Selector.Requirement requirement) {
            boolean valuesFit = switch (requirement.operator()) {
                case IN, NOT_IN -> !requirement.values().isEmpty();
                case EXISTS, DOES_NOT_EXIST -> requirement.values().isEmpty();
                case GT, LT -> false;
            };
            if (!valuesFit
                    || !LABEL_KEY.matcher(requirement.key()).matches()
                    || !requirement.values().stream().allMatch(LABEL_VALUE.asMatchPredicate())) {
                throw new BadInput("'" + requirement + "' is not a valid label requirement");
            }
        }
    }
}
