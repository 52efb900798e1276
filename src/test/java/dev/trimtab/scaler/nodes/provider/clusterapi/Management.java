package dev.trimtab.scaler.nodes.provider.clusterapi;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.platform.actuation.RateLimit;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.nodes.provider.CloudProvider;
import dev.trimtab.testing.MockApiServer;
import io.fabric8.mockwebserver.http.MockResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** A management cluster on the mock server. Its watches never report anything, so the informers lag for ever. */
final class Management implements AutoCloseable {
    private static final String ROOT = "/apis/cluster.x-k8s.io/v1beta1";
    private static final List<String> KINDS = List.of("Machine", "MachineSet", "MachineDeployment", "MachinePool");

    volatile Instant now = Instant.EPOCH;

    /** How {@code /scale} answers. Nothing is stored. */
    volatile Supplier<MockResponse> scale = () -> MockApiServer.json("{}");

    private final MockApiServer server = new MockApiServer();
    private final Map<String, JsonNode> objects = new ConcurrentHashMap<>();
    private final CloudProvider provider;

    Management(String yaml, String... discovery) {
        Json.documents(yaml).forEach(object -> {
            Kind kind = kind(object.path("kind").asText());
            object.withObject("/metadata")
                    .put("namespace", "ns")
                    .put("resourceVersion", "7")
                    .put("generation", 1)
                    .put("uid", kind.kind() + Fields.key(object).name());
            objects.put(kind.path(Fields.key(object)), object);
        });
        server.answer(this::answer);
        ApiServer api = server.api();
        provider = ClusterApiProvider.start(
                ClusterApiConfig.read(List.of(discovery), Map.of("CAPI_VERSION", "v1beta1")),
                api,
                new Writes(api, Authority.ALWAYS, new RateLimit(1000, 1000)),
                () -> now,
                () -> {});
        await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(5))
                .until(() -> provider.waitingFor().isEmpty()
                        && server.calls().stream()
                                        .map(MockApiServer.Call::path)
                                        .filter(path -> path.contains("watch=true"))
                                        .map(path -> path.substring(0, path.indexOf('?')))
                                        .distinct()
                                        .count()
                                == KINDS.size());
    }

    CloudProvider provider() {
        return provider;
    }

    /** Each as the end of its path, and its body. */
    List<String> writes() {
        return server.calls().stream()
                .filter(call -> call.method().equals("PATCH"))
                .map(call -> call.path().replace(ROOT + "/namespaces/ns/", "") + " "
                        + call.body().toString().replace("\"", ""))
                .toList();
    }

    @Override
    public void close() {
        provider.close();
        server.close();
    }

    private MockResponse answer(MockApiServer.Call call) {
        String path = call.path().replaceFirst("\\?.*", "");
        if (path.equals(ROOT)) {
            return MockApiServer.json(Json.tree(Map.of(
                    "resources",
                    KINDS.stream()
                            .map(name -> Map.of("kind", name, "name", kind(name).plural()))
                            .toList())));
        }
        if (path.endsWith("/scale")) {
            return scale.get();
        }
        if (objects.containsKey(path)) {
            return MockApiServer.json(objects.get(path));
        }
        if (call.path().contains("watch=true")) {
            return MockApiServer.json("");
        }
        return MockApiServer.json(Json.tree(Map.of(
                "metadata", Map.of("resourceVersion", "7"),
                "items",
                        objects.values().stream()
                                .filter(object -> path.endsWith(
                                        "/" + kind(object.path("kind").asText()).plural()))
                                .toList())));
    }

    private static Kind kind(String name) {
        return new Kind("cluster.x-k8s.io/v1beta1", name, name.toLowerCase(Locale.ROOT) + "s");
    }
}
