package dev.trimtab.platform.actuation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.coordination.SurgeMark;
import dev.trimtab.core.model.Pod;
import dev.trimtab.platform.cluster.decode.Json;
import org.jspecify.annotations.Nullable;

/** A change to the fields that we own. A merge patch that names {@code metadata.resourceVersion} has a precondition. */
public record Patch(String contentType, JsonNode body) {
    public static Patch merge(JsonNode body) {
        return new Patch("application/merge-patch+json", body);
    }

    /** Merges lists such as {@code containers} by their key. For built-in kinds only. */
    public static Patch strategic(JsonNode body) {
        return new Patch("application/strategic-merge-patch+json", body);
    }

    /** RFC 6902 operations, of which {@code test} is a precondition. */
    public static Patch operations(ArrayNode operations) {
        return new Patch("application/json-patch+json", operations);
    }

    /** Begins the surge of this very pod if it has a mark, and undoes it if it has the value of the label to put back. */
    public static Patch ofSurge(Pod pod, @Nullable String hash, @Nullable SurgeMark mark) {
        ObjectNode patch = Json.object();
        ObjectNode metadata = patch.putObject("metadata").put("uid", pod.uid());
        metadata.putObject("labels").put(SurgeMark.LABEL, hash);
        metadata.putObject("annotations").put(Pod.SURGE, mark == null ? null : mark.toString());
        return merge(patch);
    }

    /** The merge patch that turns one object into another: changed fields are set, and dropped ones removed. */
    public static ObjectNode difference(JsonNode before, JsonNode after) {
        ObjectNode patch = Json.object();
        before.forEachEntry((name, _) -> {
            if (!after.has(name)) {
                patch.putNull(name);
            }
        });
        after.forEachEntry((name, value) -> {
            JsonNode old = before.path(name);
            if (!value.equals(old)) {
                patch.set(name, value.isObject() && old.isObject() ? difference(old, value) : value);
            }
        });
        return patch;
    }
}
