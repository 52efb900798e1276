package dev.trimtab.predictive.live.children;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.actuation.Ownership;
import dev.trimtab.actuation.Patch;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.model.Key;
import dev.trimtab.model.Quantity;
import dev.trimtab.model.Ref;
import dev.trimtab.serving.Endpoint;
import java.util.Map;
import java.util.stream.IntStream;

/** An object as its owner wants it. Fields that it does not have are left alone. */
public record Child(Kind kind, ObjectNode object) {
    /** On every child, so that the watches hold nothing else. */
    public static final String LABEL = "trimtab.dev/predictive";

    static Child of(Kind kind, Key key, Ref owner) {
        ObjectNode object = kind.blank(key);
        object.withObjectProperty("metadata")
                .putObject("labels")
                .put(Endpoint.MANAGED_BY, Endpoint.NAME)
                .put(LABEL, "true");
        Ownership.claim(object, owner);
        return new Child(kind, object);
    }

    Key key() {
        return Fields.key(object);
    }

    Child with(String field, Object value) {
        object.set(field, Json.tree(value));
        return this;
    }

    Child annotated(String name, String value) {
        object.withObject("/metadata/annotations").put(name, value);
        return this;
    }

    /** Whether the stored object says all that this does. The API server adds defaults, drops what is empty and respells quantities. */
    boolean isIn(JsonNode stored) {
        return contains(stored, object);
    }

    /** Replaces the content, adds to labels and annotations, and fails if the object has changed since it was read. */
    Patch patchOf(JsonNode stored) {
        ObjectNode content = object.deepCopy().without("metadata");
        ObjectNode old = ((ObjectNode) stored)
                .deepCopy()
                .retain(content.propertyStream().map(Map.Entry::getKey).toList());
        ObjectNode patch = Patch.difference(old, content);
        patch.set(
                "metadata",
                object.withObjectProperty("metadata")
                        .deepCopy()
                        .put("resourceVersion", Fields.resourceVersion(stored)));
        return Patch.merge(patch);
    }

    private static boolean contains(JsonNode stored, JsonNode wanted) {
        if (wanted.isObject()) {
            return wanted.propertyStream().allMatch(field -> contains(stored.path(field.getKey()), field.getValue()));
        }
        if (wanted.isArray()) {
            return stored.size() == wanted.size()
                    && IntStream.range(0, wanted.size()).allMatch(i -> contains(stored.path(i), wanted.path(i)));
        }
        try {
            return stored.asText().equals(wanted.asText())
                    || Quantity.parse(stored.asText()).equals(Quantity.parse(wanted.asText()));
        } catch (IllegalArgumentException _) {
            return false;
        }
    }
}
