package dev.trimtab.scaler.nodes.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Ints;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.nodes.scaleup.Priorities;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the priority expander's ConfigMap. It never throws: a bad one yields priorities that say what is wrong. */
public final class PriorityConfigMap {
    private static final int LONGEST = 64 * 1024;

    private PriorityConfigMap() {}

    public static Priorities read(JsonNode configMap) {
        Ref source = Kind.CONFIG_MAP.ref(Fields.key(configMap), Fields.uid(configMap));
        try {
            return Priorities.of(
                    source, parse(configMap.path("data").path("priorities").asText()));
        } catch (BadInput e) {
            return Priorities.invalid(source, "key priorities: " + e.getMessage());
        }
    }

    private static Map<Integer, List<String>> parse(String yaml) {
        if (yaml.length() > LONGEST) {
            throw new BadInput("it is longer than 64 KiB");
        }
        List<JsonNode> documents = Json.documents(yaml);
        if (documents.size() != 1 || !documents.getFirst().isObject()) {
            throw new BadInput("it must be a map from numbers to lists of patterns");
        }
        Map<Integer, List<String>> priorities = new HashMap<>();
        documents.getFirst().forEachEntry((key, patterns) -> {
            Integer priority = Ints.tryParse(key);
            if (priority == null) {
                throw new BadInput("'" + key + "' is not a whole number");
            }
            if (!patterns.isArray()
                    || !patterns.valueStream().allMatch(pattern -> pattern.isValueNode() && !pattern.isNull())) {
                throw new BadInput("priority " + key + " must have a list of patterns");
            }
            priorities.put(priority, Fields.texts(patterns));
        });
        return priorities;
    }
}
