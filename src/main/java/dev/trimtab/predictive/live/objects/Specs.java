package dev.trimtab.predictive.live.objects;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.model.BadInput;
import dev.trimtab.predictive.Estimation;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What the three kinds' specs are read with. */
final class Specs {
    private static final int LONGEST_GAP_MINUTES = 1440;

    private Specs() {}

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
