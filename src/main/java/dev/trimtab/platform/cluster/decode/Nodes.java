package dev.trimtab.platform.cluster.decode;

import static dev.trimtab.platform.cluster.decode.Fields.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Taint;
import java.util.stream.Collectors;

/** Reads a node. */
public final class Nodes {
    private Nodes() {}

    public static Node read(JsonNode node) {
        JsonNode metadata = node.path("metadata");
        JsonNode spec = node.path("spec");
        JsonNode status = node.path("status");
        return new Node(
                text(metadata.path("name")),
                Fields.uid(node),
                Fields.time(metadata.path("creationTimestamp")),
                Fields.timeOrNull(metadata.path("deletionTimestamp")),
                Fields.labels(node),
                Fields.annotations(node),
                spec.path("providerID").asText(),
                spec.path("unschedulable").asBoolean(),
                Fields.list(
                        spec.path("taints"),
                        taint -> new Taint(
                                text(taint.path("key")), text(taint.path("value")), text(taint.path("effect")))),
                Fields.resources(status.path("capacity")),
                Fields.resources(status.path(status.has("allocatable") ? "allocatable" : "capacity")),
                status.path("conditions")
                        .valueStream()
                        .collect(Collectors.toUnmodifiableMap(
                                condition -> text(condition.path("type")), Fields::condition, (_, later) -> later)));
    }
}
