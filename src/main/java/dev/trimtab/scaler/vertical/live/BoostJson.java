package dev.trimtab.scaler.vertical.live;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Container;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.vertical.spec.VpaStatusJson;

/** A boosted container's original resources, in upstream's format, so that either can end a boost that the other began. */
public final class BoostJson {
    private BoostJson() {}

    public static String write(Container original) {
        ObjectNode resources = Json.object();
        resources.set("requests", VpaStatusJson.amounts(original.requests()));
        resources.set("limits", VpaStatusJson.amounts(original.limits()));
        return resources.toString();
    }

    public static Container restore(Container boosted, String annotation) {
        try {
            JsonNode resources = Json.MAPPER.readTree(annotation);
            return resources.isObject()
                    ? boosted.withResources(
                            Fields.resources(resources.path("requests")), Fields.resources(resources.path("limits")))
                    : boosted;
        } catch (JsonProcessingException | IllegalArgumentException _) {
            return boosted;
        }
    }
}
