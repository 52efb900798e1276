package dev.trimtab.lab.sandbox.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.trimtab.core.model.Selector;
import dev.trimtab.lab.sandbox.plane.ControlPlane;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.serving.Credential;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Serves metrics APIs to the API server's aggregation layer, and to no one else. */
public final class Aggregated {
    private static final String SERVICE = "sandbox-metrics";

    private final Kube kube;
    private final ControlPlane plane;
    private final Router router;
    private final int port;

    private final Set<MetricsApi> registered = ConcurrentHashMap.newKeySet();
    private volatile boolean failing;

    public Aggregated(Vertx vertx, ControlPlane plane, Kube kube) {
        this.kube = kube;
        this.plane = plane;
        this.router = Router.router(vertx);
        Credential own =
                plane.trust().cluster().issue("CN=" + SERVICE, List.of(SERVICE + ".kube-system.svc"), Instant.now());
        HttpServerOptions options = options(own)
                .setClientAuth(ClientAuth.REQUIRED)
                .setTrustOptions(new PemTrustOptions()
                        .addCertValue(Buffer.buffer(plane.trust().frontProxy().certificatePem())));
        this.port = listen(vertx, options, router);
    }

    /** Returns the port, which is a free one on loopback. */
    public static int listen(Vertx vertx, HttpServerOptions options, Router router) {
        return vertx.createHttpServer(options)
                .exceptionHandler(_ -> {})
                .requestHandler(router)
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    /** TLS, and compression at the level that Kubernetes' own servers use. */
    public static HttpServerOptions options(Credential own) {
        return new HttpServerOptions()
                .setCompressionSupported(true)
                .setCompressionLevel(1)
                .setSsl(true)
                .setKeyCertOptions(new PemKeyCertOptions()
                        .setCertValue(Buffer.buffer(own.certificatePem()))
                        .setKeyValue(Buffer.buffer(own.keyPem())));
    }

    void setFailing(boolean fail) {
        failing = fail;
    }

    /** Waits until the API server passes requests on. A second call for one API does nothing. */
    public synchronized void register(MetricsApi api) {
        if (!registered.add(api)) {
            return;
        }
        String root = Kind.root(api.apiVersion());
        router.get(root + "*").blockingHandler(request -> handle(api, request), false);
        List<String> groupVersion = Splitter.on('/').splitToList(api.apiVersion());
        kube.apply("""
                apiVersion: v1
                kind: Service
                metadata: {name: %1$s, namespace: kube-system}
                spec: {type: ExternalName, externalName: localhost}
                ---
                apiVersion: apiregistration.k8s.io/v1
                kind: APIService
                metadata: {name: %3$s.%2$s}
                spec:
                  group: %2$s
                  version: %3$s
                  groupPriorityMinimum: 100
                  versionPriority: 100
                  service: {name: %1$s, namespace: kube-system, port: %4$s}
                  caBundle: %5$s
                """.formatted(
                        SERVICE,
                        groupVersion.getFirst(),
                        groupVersion.getLast(),
                        port,
                        plane.trust().authorityData()));
        plane.await(
                api.apiVersion() + " to be available",
                () -> kube.api().get(root).ok());
    }

    private void handle(MetricsApi api, RoutingContext request) {
        List<String> segments = Splitter.on('/')
                .omitEmptyStrings()
                .splitToStream(request.normalizedPath())
                .skip(3)
                .map(segment -> URLDecoder.decode(segment, UTF_8))
                .toList();
        if (segments.isEmpty()) {
            ObjectNode discovery = Json.object()
                    .put("apiVersion", "v1")
                    .put("kind", "APIResourceList")
                    .put("groupVersion", api.apiVersion());
            discovery.putArray("resources").addAll(api.resources());
            reply(request, 200, discovery);
            return;
        }
        if (failing) {
            refuse(request, 503, "ServiceUnavailable", "the simulated metrics are switched off");
            return;
        }
        boolean namespaced = segments.size() > 2 && segments.getFirst().equals("namespaces");
        try {
            api.answer(new MetricsApi.Request(
                            namespaced ? segments.get(1) : "",
                            segments.subList(namespaced ? 2 : 0, segments.size()),
                            Selector.parse(request.request().getParam("labelSelector", ""))))
                    .ifPresentOrElse(
                            body -> reply(request, 200, body),
                            () -> refuse(request, 404, "NotFound", "no metrics for " + String.join("/", segments)));
        } catch (IllegalArgumentException e) {
            refuse(request, 400, "BadRequest", String.valueOf(e.getMessage()));
        }
    }

    private static void refuse(RoutingContext request, int code, String reason, String message) {
        reply(
                request,
                code,
                Json.object()
                        .put("apiVersion", "v1")
                        .put("kind", "Status")
                        .put("status", "Failure")
                        .put("code", code)
                        .put("reason", reason)
                        .put("message", message));
    }

    private static void reply(RoutingContext request, int code, JsonNode body) {
        var _ = request.response()
                .setStatusCode(code)
                .putHeader("Content-Type", ApiServer.JSON)
                .end(body.toString());
    }
}
