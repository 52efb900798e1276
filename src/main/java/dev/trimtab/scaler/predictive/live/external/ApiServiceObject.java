package dev.trimtab.scaler.predictive.live.external;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.serving.Endpoint;
import io.fabric8.kubernetes.api.model.APIServiceSpec;
import io.fabric8.kubernetes.api.model.APIServiceSpecBuilder;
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

    static APIServiceSpec spec(Endpoint endpoint, String caBundle) {
        return new APIServiceSpecBuilder()
                .withGroup(ExternalMetricsApi.GROUP)
                .withVersion(ExternalMetricsApi.VERSION)
                .withGroupPriorityMinimum(100)
                .withVersionPriority(100)
                .withCaBundle(Base64.getEncoder().encodeToString(caBundle.getBytes(UTF_8)))
                .withNewService()
                .withNamespace(endpoint.service().namespace())
                .withName(endpoint.service().name())
                .withPort(endpoint.servicePort())
                .endService()
                .build();
    }
}
