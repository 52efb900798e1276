package dev.trimtab.predictive.live.external;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.model.Condition;
import dev.trimtab.model.Key;
import dev.trimtab.model.Ref;
import dev.trimtab.serving.Endpoint;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * The cluster's one APIService for external metrics.
 *
 * @param service where it leads
 * @param available null until the aggregator has probed it
 */
public record ApiServiceObject(
        String uid,
        String resourceVersion,
        boolean labelledOurs,
        Key service,
        JsonNode spec,
        @Nullable Ref owner,
        @Nullable Condition available) {
    public static final Key KEY = Key.clusterWide(ExternalMetricsApi.VERSION + "." + ExternalMetricsApi.GROUP);

    public static ApiServiceObject read(JsonNode object) {
        JsonNode service = object.at("/spec/service");
        return new ApiServiceObject(
                Fields.uid(object),
                Fields.resourceVersion(object),
                labelledOurs(object),
                new Key(service.path("namespace").asText(), service.path("name").asText()),
                object.path("spec"),
                Fields.controller(object),
                object.at("/status/conditions")
                        .valueStream()
                        .filter(condition -> condition.path("type").asText().equals("Available"))
                        .map(Fields::condition)
                        .findFirst()
                        .orElse(null));
    }

    public static boolean labelledOurs(JsonNode object) {
        return Endpoint.NAME.equals(Fields.labels(object).get(Endpoint.MANAGED_BY));
    }

    /** Another program that applies its own over ours may leave the label, but not the Service. */
    boolean ours(Endpoint endpoint) {
        return labelledOurs
                && service.namespace().equals(endpoint.namespace())
                && service.name().startsWith(Endpoint.NAME);
    }

    /** Whether it is some Trimtab's, wherever that is installed. */
    public boolean oursInAnyNamespace() {
        return ours(new Endpoint(service.namespace(), "", 0));
    }

    static ObjectNode spec(Endpoint endpoint, String caBundle) {
        ObjectNode spec = Json.object()
                .put("group", ExternalMetricsApi.GROUP)
                .put("version", ExternalMetricsApi.VERSION)
                .put("groupPriorityMinimum", 100)
                .put("versionPriority", 100)
                .put("caBundle", Base64.getEncoder().encodeToString(caBundle.getBytes(UTF_8)));
        spec.putObject("service")
                .put("namespace", endpoint.service().namespace())
                .put("name", endpoint.service().name())
                .put("port", endpoint.servicePort());
        return spec;
    }
}
