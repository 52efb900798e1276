package dev.trimtab.lab.bench.cluster.testbed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.sandbox.metrics.MetricsApi;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The part of the Kubernetes API that the controller uses, over a {@link SyntheticStore}. Every collection exists. */
final class SyntheticApi {
    private record Answer(int code, Buffer body, long version) {
        static Answer of(JsonNode object) {
            return new Answer(
                    200,
                    Buffer.buffer(object.toString()),
                    object.at("/metadata/resourceVersion").asLong());
        }

        static Answer refusal(int code) {
            return new Answer(
                    code,
                    Buffer.buffer(Json.object()
                            .put("kind", "Status")
                            .put("code", code)
                            .toString()),
                    0);
        }
    }

    private final Vertx vertx;
    private final SyntheticStore store;
    private final MetricsApi usage;
    private final Consumer<Request> log;
    private final Set<Runnable> openWatches = ConcurrentHashMap.newKeySet();

    SyntheticApi(Vertx vertx, SyntheticStore store, MetricsApi usage, Consumer<Request> log) {
        this.vertx = vertx;
        this.store = store;
        this.usage = usage;
        this.log = log;
    }

    void handle(RoutingContext context) {
        Instant received = Instant.now();
        HttpServerResponse response = context.response().putHeader("Content-Type", ApiServer.JSON);
        SyntheticCall call =
                SyntheticCall.of(context.request(), context.normalizedPath()).orElse(null);
        if (call == null) {
            var _ = response.end(discovery(context.normalizedPath()).toString());
        } else if (call.verb().equals("watch")) {
            log.accept(call.answered(received, watch(call, response), 0));
        } else {
            Answer answer = answer(call, Objects.toString(context.body().asString(), ""));
            log.accept(call.answered(received, answer.code(), answer.version()));
            var _ = response.setStatusCode(answer.code()).end(answer.body());
        }
    }

    void expireWatches() {
        store.forgetChanges();
        openWatches.forEach(Runnable::run);
    }

    private Answer answer(SyntheticCall call, String body) {
        if (call.apiVersion().equals(usage.apiVersion())) {
            return usage.answer(new MetricsApi.Request(call.key().namespace(), List.of(call.plural()), call.labels()))
                    .map(Answer::of)
                    .orElse(Answer.refusal(404));
        }
        if (call.verb().equals("list")) {
            return list(call);
        }
        JsonNode sent = body.isEmpty() ? Json.object() : Json.parse(body);
        synchronized (store) {
            Key key = call.verb().equals("create") ? Fields.key(sent) : call.key();
            SyntheticStore.Stored stored = store.objects(call.collection()).get(key);
            if (call.verb().equals("create")) {
                return stored == null
                        ? Answer.of(store.put(call.collection(), (ObjectNode) sent))
                        : Answer.refusal(409);
            }
            if (stored == null) {
                return call.applies()
                        ? Answer.of(store.put(call.collection(), (ObjectNode) sent))
                        : Answer.refusal(404);
            }
            return change(call, stored.tree(), sent);
        }
    }

    /** An object stands for its own {@code /scale}, whose fields it has in the same places. */
    private Answer change(SyntheticCall call, ObjectNode object, JsonNode patch) {
        String expected = Fields.resourceVersion(patch);
        if (!expected.isEmpty() && !expected.equals(Fields.resourceVersion(object))) {
            return Answer.refusal(409);
        }
        switch (call.verb()) {
            case "delete" -> store.remove(call.collection(), call.key());
            case "patch", "update" -> store.put(call.collection(), merge(object, patch));
            default -> {}
        }
        return Answer.of(object);
    }

    private Answer list(SyntheticCall call) {
        long version = store.version();
        List<String> after = Splitter.on('/').splitToList(call.parameter("continue"));
        int limit = Objects.requireNonNullElse(Ints.tryParse(call.parameter("limit")), Integer.MAX_VALUE);
        var objects = store.objects(call.collection());
        if (after.size() == 3) {
            version = Long.parseLong(after.getFirst());
            objects = objects.tailMap(new Key(after.get(1), after.getLast()), false);
        }
        List<SyntheticStore.Stored> page =
                objects.values().stream().filter(call.filter()).limit(limit).toList();
        ObjectNode metadata = Json.object().put("resourceVersion", Long.toString(version));
        if (page.size() == limit) {
            metadata.put(
                    "continue",
                    version + "/" + page.getLast().key().namespace() + "/"
                            + page.getLast().key().name());
        }
        Buffer text = Buffer.buffer("{\"metadata\":" + metadata + ",\"items\":[");
        for (int at = 0; at < page.size(); at++) {
            text.appendString(at == 0 ? "" : ",").appendBuffer(page.get(at).json());
        }
        return new Answer(200, text.appendString("]}"), 0);
    }

    private int watch(SyntheticCall call, HttpServerResponse response) {
        // The operator SDK's client asks for a WebSocket first, and after this answer does without.
        int refusal = call.http().headers().contains("Upgrade") ? 503 : 410;
        Predicate<SyntheticStore.Stored> filter = call.filter();
        String collection = call.collection();
        Consumer<SyntheticStore.Event> watcher = event -> {
            if (event.collection().equals(collection) && filter.test(event.object())) {
                send(response, event.type(), event.object().json());
            }
        };
        response.setChunked(true);
        if (refusal == 503
                || !store.watch(
                        Objects.requireNonNullElse(Longs.tryParse(call.parameter("resourceVersion")), store.version()),
                        watcher)) {
            var _ = response.setStatusCode(refusal).end(Answer.refusal(refusal).body());
            return refusal;
        }
        var _ = response.write("");
        Runnable end = () -> {
            store.unwatch(watcher);
            if (!response.ended()) {
                var _ = response.end();
            }
        };
        openWatches.add(end);
        long seconds = Objects.requireNonNullElse(Longs.tryParse(call.parameter("timeoutSeconds")), 600L);
        vertx.setTimer(1000 * seconds, _ -> {
            synchronized (store) {
                send(
                        response,
                        "BOOKMARK",
                        Buffer.buffer("{\"metadata\":{\"resourceVersion\":\"" + store.version() + "\"}}"));
                end.run();
            }
            openWatches.remove(end);
        });
        return 200;
    }

    private static void send(HttpServerResponse response, String type, Buffer object) {
        if (!response.ended() && !response.closed()) {
            var _ = response.write(Buffer.buffer("{\"type\":\"" + type + "\",\"object\":")
                    .appendBuffer(object)
                    .appendString("}\n"));
        }
    }

    private static ObjectNode merge(ObjectNode object, JsonNode patch) {
        patch.forEachEntry((name, value) -> {
            if (value.isNull()) {
                object.remove(name);
            } else {
                object.set(
                        name,
                        value.isObject() && object.path(name) instanceof ObjectNode inner
                                ? merge(inner, value)
                                : value);
            }
        });
        return object;
    }

    /** One document that passes for a group's and for a version's. It names Cluster API's kinds, which are looked up. */
    private static JsonNode discovery(String path) {
        ObjectNode document = Json.object();
        ArrayNode resources = document.putArray("resources");
        for (Kind kind : Testbed.CLUSTER_API.all()) {
            if ((Kind.root(kind.apiVersion()) + "/").startsWith(path + "/")) {
                document.putObject("preferredVersion").put("groupVersion", kind.apiVersion());
                resources.add(MetricsApi.resource(kind.plural(), kind.kind(), true));
            }
        }
        return document;
    }
}
