package dev.trimtab.scaler.predictive.live.external;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Selector;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.serving.Access;
import dev.trimtab.scaler.predictive.spec.EstimatorObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The routes of the aggregated API. */
public final class ExternalMetricsApi {
    static final String GROUP = "external.metrics.k8s.io";
    static final String VERSION = "v1beta1";

    private static final String GROUP_VERSION = GROUP + "/" + VERSION;
    private static final String LIST = "ExternalMetricValueList";

    private final Informer<EstimatorObject> estimators;
    private final ServedMetrics served;
    private final Access access;
    private final InstantSource clock;

    public ExternalMetricsApi(Informer<EstimatorObject> estimators, Access access, InstantSource clock) {
        this.estimators = estimators;
        this.served = new ServedMetrics(estimators.table());
        this.access = access;
        this.clock = clock;
    }

    public void addTo(Router router) {
        ObjectNode groups = typed("v1", "APIGroupList");
        groups.putArray("groups").add(group(Json.object()));
        ObjectNode resources = typed("v1", "APIResourceList").put("groupVersion", GROUP_VERSION);
        // One fixed entry: an empty list upsets clients, and the real names belong to their namespaces.
        resources
                .putArray("resources")
                .addObject()
                .put("name", "externalmetrics")
                .put("singularName", "")
                .put("namespaced", true)
                .put("kind", LIST)
                .putArray("verbs")
                .add("get");
        Map.of("/apis", groups, "/apis/" + GROUP, group(typed("v1", "APIGroup")), "/apis/" + GROUP_VERSION, resources)
                .forEach((path, document) -> router.get(path)
                        .blockingHandler(
                                request -> guarded(
                                        request, new Access.Right.ToDiscover(path), () -> send(request, 200, document)),
                                false));
        router.get("/apis/" + GROUP_VERSION + "/namespaces/:namespace/:metric")
                .blockingHandler(
                        request -> {
                            Access.Right.ToList right = new Access.Right.ToList(
                                    GROUP,
                                    VERSION,
                                    requireNonNull(request.pathParam("metric")),
                                    requireNonNull(request.pathParam("namespace")));
                            guarded(request, right, () -> list(request, right.namespace(), right.resource()));
                        },
                        false);
    }

    private void guarded(RoutingContext request, Access.Right right, Runnable answer) {
        access.check(request.request(), right).ifPresentOrElse(refusal -> refuse(request, refusal), answer);
    }

    private void list(RoutingContext request, String namespace, String metric) {
        Selector selector;
        try {
            selector = Selector.parse(request.request().getParam("labelSelector", ""));
        } catch (IllegalArgumentException e) {
            refuse(request, new Access.Refusal(400, "BadRequest", "labelSelector: " + e.getMessage()));
            return;
        }
        Optional<String> doubt = estimators.waitingFor().or(estimators::staleness);
        if (doubt.isPresent()) {
            refuse(request, new Access.Refusal(503, "ServiceUnavailable", doubt.get()));
            return;
        }
        Instant now = clock.instant();
        switch (served.find(namespace, metric, selector, now)) {
            case ServedMetrics.Answer.Missing(Access.Refusal refusal) -> refuse(request, refusal);
            case ServedMetrics.Answer.Found(List<ServedMetrics.Item> found) -> {
                ObjectNode list = typed(GROUP_VERSION, LIST);
                list.putObject("metadata");
                ArrayNode items = list.putArray("items");
                found.forEach(item -> items.addObject()
                        .put("metricName", metric)
                        .put("timestamp", now.truncatedTo(ChronoUnit.SECONDS).toString())
                        .put("value", item.value())
                        .set("metricLabels", Json.tree(item.labels())));
                send(request, 200, list);
            }
        }
    }

    private static ObjectNode group(ObjectNode group) {
        ObjectNode version = Json.object().put("groupVersion", GROUP_VERSION).put("version", VERSION);
        group.put("name", GROUP).putArray("versions").add(version);
        return group.set("preferredVersion", version);
    }

    private static void refuse(RoutingContext request, Access.Refusal refusal) {
        send(
                request,
                refusal.code(),
                typed("v1", "Status")
                        .put("status", "Failure")
                        .put("reason", refusal.reason())
                        .put("message", refusal.message())
                        .put("code", refusal.code()));
    }

    private static ObjectNode typed(String apiVersion, String kind) {
        return Json.object().put("kind", kind).put("apiVersion", apiVersion);
    }

    private static void send(RoutingContext request, int code, JsonNode body) {
        var _ = request.response()
                .setStatusCode(code)
                .putHeader("Content-Type", ApiServer.JSON)
                .end(body.toString());
    }
}
