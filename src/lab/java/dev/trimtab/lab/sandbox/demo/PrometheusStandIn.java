package dev.trimtab.lab.sandbox.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Longs;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.decode.Json;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;

/** Prometheus's {@code query_range} for one series: the CPU of one namespace, over the past week. It reads no PromQL. */
public final class PrometheusStandIn {
    private static final Duration RETENTION = Duration.ofDays(7);
    private static final long MOST_STEPS = 11_000;

    private final String namespace;
    private final DailyLoad load;
    private final int port;

    public PrometheusStandIn(Vertx vertx, String namespace, DailyLoad load) {
        this.namespace = namespace;
        this.load = load;
        Router router = Router.router(vertx);
        router.get("/api/v1/query_range").handler(this::answer);
        this.port = vertx.createHttpServer()
                .requestHandler(router)
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    public String address() {
        return "http://127.0.0.1:" + port;
    }

    private void answer(RoutingContext request) {
        long start = seconds(request, "start");
        long end = seconds(request, "end");
        long step = seconds(request, "step");
        if (start < 0 || end < start || step < 1 || (end - start) / step > MOST_STEPS) {
            reply(
                    request,
                    400,
                    Json.object()
                            .put("status", "error")
                            .put("errorType", "bad_data")
                            .put("error", "start, end and step must be whole seconds, and make at most 11,000 steps"));
            return;
        }
        ObjectNode body = Json.object().put("status", "success");
        ArrayNode result = body.putObject("data").put("resultType", "matrix").putArray("result");
        String query = request.request().getParam("query", "");
        if (query.contains("container_cpu_usage_seconds_total") && query.contains("namespace=\"" + namespace + "\"")) {
            ObjectNode series = result.addObject();
            series.putObject("metric");
            ArrayNode values = series.putArray("values");
            long now = Instant.now().getEpochSecond();
            for (long index = 0; index <= (end - start) / step; index++) {
                long time = start + index * step;
                if (time <= now && time >= now - RETENTION.toSeconds()) {
                    values.addArray().add(time).add(Double.toString(load.rateAt(Instant.ofEpochSecond(time))));
                }
            }
        }
        reply(request, 200, body);
    }

    private static long seconds(RoutingContext request, String parameter) {
        return Objects.requireNonNullElse(Longs.tryParse(request.request().getParam(parameter, "")), -1L);
    }

    private static void reply(RoutingContext request, int code, JsonNode body) {
        var _ = request.response()
                .setStatusCode(code)
                .putHeader("Content-Type", ApiServer.JSON)
                .end(body.toString());
    }
}
