package dev.trimtab.scaler.predictive.spec;

import dev.trimtab.api.predictive.MetricProvider;
import dev.trimtab.core.model.BadInput;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Which source an object has chosen. */
public sealed interface Provider {
    record Prometheus() implements Provider {}

    record Embedded() implements Provider {}

    record Datadog(MetricProvider.Datadog keys) implements Provider {}

    /** The original never reads the name, so where it is none of ours, the block beside it decides. */
    static Provider of(String field, @Nullable MetricProvider declared) {
        if (declared == null) {
            throw new BadInput(field + " is required");
        }
        String name = Objects.toString(declared.name(), "").toLowerCase(Locale.ROOT);
        MetricProvider.Datadog keys = declared.datadog();
        return switch (name) {
            case "prometheus" -> new Prometheus();
            case "embedded" -> new Embedded();
            case "datadog" -> new Datadog(keys == null ? new MetricProvider.Datadog(null, null, null) : keys);
            default -> {
                if (keys == null && declared.prometheus() == null) {
                    throw new BadInput(field + ".name must be prometheus, datadog or embedded, not '" + name + "'");
                }
                yield keys == null ? new Prometheus() : new Datadog(keys);
            }
        };
    }

    /** For a child's spec: it keeps the references to keys, and never a key. */
    default MetricProvider withoutKeys() {
        return switch (this) {
            case Prometheus _ -> new MetricProvider("prometheus", null, null);
            case Embedded _ -> new MetricProvider("embedded", null, null);
            case Datadog(MetricProvider.Datadog keys) ->
                new MetricProvider("datadog", new MetricProvider.Datadog(null, null, keys.keysFrom()), null);
        };
    }
}
