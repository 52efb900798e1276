package dev.trimtab.lab.sandbox.metrics;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Selector;
import dev.trimtab.platform.cluster.decode.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** One group version that the metrics server answers. */
public interface MetricsApi {
    /**
     * A GET below the group version.
     *
     * @param namespace empty for all
     * @param path the segments after the namespace
     */
    record Request(String namespace, List<String> path, Selector labels) {}

    String apiVersion();

    /** The entries of its discovery document. */
    List<JsonNode> resources();

    /** Empty where there is no such thing. */
    Optional<JsonNode> answer(Request request);

    static JsonNode resource(String name, String kind, boolean namespaced, String... verbs) {
        ObjectNode resource = Json.object()
                .put("name", name)
                .put("singularName", "")
                .put("kind", kind)
                .put("namespaced", namespaced);
        Arrays.stream(verbs).forEach(resource.putArray("verbs")::add);
        return resource;
    }

    default JsonNode list(String kind, List<? extends JsonNode> items) {
        ObjectNode list = Json.object().put("apiVersion", apiVersion()).put("kind", kind);
        list.putObject("metadata");
        list.putArray("items").addAll(items);
        return list;
    }
}
