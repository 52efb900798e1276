package dev.trimtab.scaler.predictive.spec;

import dev.trimtab.core.model.Key;
import dev.trimtab.scaler.predictive.publishing.Estimation;
import dev.trimtab.scaler.predictive.publishing.ForecastMetric;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One forecast as the outside sees it.
 *
 * @param tags the labels that select it, but for the cluster's UID
 * @param dataConfigMap where its rows are kept
 */
public record Twin(Estimation estimation, String name, Map<String, String> tags, String dataConfigMap) {
    public Key key() {
        return estimation.key();
    }

    public ForecastMetric metric() {
        return estimation.metric();
    }

    public Key results() {
        return new Key(key().namespace(), dataConfigMap);
    }

    /** The form that an Estimator and Datadog take: sorted {@code key:value} strings. */
    public static List<String> listed(Map<String, String> tags) {
        return tags.entrySet().stream()
                .map(tag -> tag.getKey() + ":" + tag.getValue())
                .sorted()
                .toList();
    }

    static Map<String, String> parsed(@Nullable List<String> tags) {
        Map<String, String> parsed = new HashMap<>();
        Objects.requireNonNullElse(tags, List.<String>of()).stream()
                .map(tag -> tag.split(":", 2))
                .forEach(parts -> parsed.put(parts[0], parts.length == 2 ? parts[1] : ""));
        return Map.copyOf(parsed);
    }
}
