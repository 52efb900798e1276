package dev.trimtab.scaler.nodes.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Taint;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;

/** The write that changes the taints, cordon and annotations of a Node. */
public final class NodePatch {
    private NodePatch() {}

    /** Taints can only be written as a whole list. Others' keep their every field, and the version guards them. */
    public static Patch between(JsonNode object, Node before, Node after) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata")
                .put("resourceVersion", Fields.resourceVersion(object))
                .set("annotations", Patch.difference(Json.tree(before.annotations()), Json.tree(after.annotations())));
        ObjectNode spec = patch.putObject("spec");
        if (after.cordoned() != before.cordoned()) {
            spec.put("unschedulable", after.cordoned());
        }
        if (!after.taints().equals(before.taints())) {
            ArrayNode taints = spec.putArray("taints");
            for (Taint taint : after.taints()) {
                int kept = before.taints().indexOf(taint);
                taints.add(
                        kept >= 0
                                ? object.at("/spec/taints").get(kept)
                                : Json.object()
                                        .put("key", taint.key())
                                        .put("value", taint.value())
                                        .put("effect", taint.effect()));
            }
        }
        return Patch.merge(patch);
    }
}
