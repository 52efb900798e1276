package dev.trimtab.scaler.predictive.live.external;

import static java.util.Objects.requireNonNull;

import dev.trimtab.api.predictive.EstimatorStatus;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Selector;
import dev.trimtab.core.model.Table;
import dev.trimtab.platform.serving.Access;
import dev.trimtab.scaler.predictive.publishing.ForecastMetric;
import dev.trimtab.scaler.predictive.spec.EstimatorObject;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Looks up the values that Estimators' statuses hold. */
public final class ServedMetrics {
    private static final Pattern SUFFIXED = Pattern.compile("(.*?)(\\.raw|\\.lower|\\.upper)?");

    sealed interface Answer {
        record Found(List<Item> items) implements Answer {}

        record Missing(Access.Refusal refusal) implements Answer {}
    }

    record Item(Map<String, String> labels, String value) {}

    /** An HPA lower-cases the name that it asks for. */
    private record Name(String namespace, String name) {
        Name {
            name = name.toLowerCase(Locale.ROOT);
        }
    }

    private record Selected(Name name, Set<String> selector) {
        Selected(Name name, Selector selector) {
            this(
                    name,
                    selector.requirements().stream()
                            .map(each -> new Selector.Requirement(
                                            each.key(),
                                            each.operator(),
                                            each.values().stream()
                                                    .distinct()
                                                    .sorted()
                                                    .toList())
                                    .toString())
                            .collect(Collectors.toSet()));
        }
    }

    private final Table<EstimatorObject>.Index<Name> twinsByName;
    private final Table<EstimatorObject>.Index<Selected> twinsByTags;
    private final Table<EstimatorObject>.Index<Selected> measured;

    public ServedMetrics(Table<EstimatorObject> estimators) {
        twinsByName = estimators.index(ServedMetrics::twinName);
        twinsByTags = estimators.index(estimator -> new Selected(
                twinName(estimator), Selector.matching(estimator.twin().tags())));
        measured = estimators.index(estimator -> {
            EstimatorStatus.Measured external = estimator.status().external();
            return external == null
                    ? null
                    : new Selected(
                            new Name(estimator.header().key().namespace(), external.name()),
                            Selector.parse(external.selector()));
        });
    }

    Answer find(String namespace, String metric, Selector selector, Instant now) {
        List<EstimatorObject> measuring = measured.get(new Selected(new Name(namespace, metric), selector));
        if (!measuring.isEmpty()) {
            return measurement(measuring, metric, now);
        }
        Matcher parts = SUFFIXED.matcher(metric);
        Name name = new Name(namespace, parts.matches() ? parts.group(1) : metric);
        String suffix = metric.substring(name.name().length());
        List<EstimatorObject> exact = twinsByTags.get(new Selected(name, selector));
        // The HPA adds the items up, so twins with the same labels give one: the highest.
        Map<Map<String, String>, Quantity> values = new HashMap<>();
        (exact.isEmpty() ? twinsByName.get(name) : exact)
                .stream()
                        .filter(estimator -> selector.matches(estimator.twin().tags()))
                        .forEach(estimator ->
                                values.merge(estimator.twin().tags(), forecast(estimator, suffix, now), Quantity::max));
        if (values.isEmpty() && !name.name().startsWith(ForecastMetric.TWIN_PREFIX)) {
            return new Answer.Missing(new Access.Refusal(
                    404,
                    "NotFound",
                    "No IHPA in namespace " + namespace + " has metric " + metric + " with this selector"));
        }
        // A twin without an Estimator reads 0 as well: an error would stop its HPA from ever scaling down.
        return new Answer.Found(
                values.isEmpty()
                        ? List.of(new Item(Map.of(), "0"))
                        : values.entrySet().stream()
                                .map(each ->
                                        new Item(each.getKey(), each.getValue().toString()))
                                .toList());
    }

    /** A measured metric without a value is an error, never 0. */
    private static Answer measurement(List<EstimatorObject> measuring, String metric, Instant now) {
        return measuring.stream()
                .map(estimator -> requireNonNull(estimator.status().external()))
                .filter(external -> external.value() != null
                        && Instant.parse(String.valueOf(external.expires())).isAfter(now))
                .map(external -> Quantity.parse(String.valueOf(external.value())))
                .max(Comparator.naturalOrder())
                .<Answer>map(value -> new Answer.Found(List.of(new Item(Map.of(), value.toString()))))
                .orElseGet(() -> new Answer.Missing(new Access.Refusal(
                        503,
                        "ServiceUnavailable",
                        "There is no current value of " + metric + "; the IHPA's conditions say why")));
    }

    private static Quantity forecast(EstimatorObject estimator, String suffix, Instant now) {
        EstimatorStatus.Published forecast = estimator.status().forecast();
        if (forecast == null || !Instant.parse(forecast.expires()).isAfter(now)) {
            return Quantity.ZERO;
        }
        return Quantity.parse(
                switch (suffix) {
                    case ".raw" -> forecast.raw();
                    case ".lower" -> forecast.lower();
                    case ".upper" -> forecast.upper();
                    default -> forecast.value();
                });
    }

    private static Name twinName(EstimatorObject estimator) {
        return new Name(estimator.header().key().namespace(), estimator.twin().name());
    }
}
