package dev.trimtab.lab.sandbox.cloud;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Resources;
import dev.trimtab.platform.cluster.decode.Json;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Xelon's HTTP API on loopback, as its clients' source describes it, in front of a {@link VirtualMachines}. */
public final class XelonCloud implements AutoCloseable {
    /** What Xelon's stand-in does in place of answering a request properly. */
    public sealed interface XelonFault {
        /** Answers so, and changes nothing. */
        record Answers(int status, String body, Map<String, String> headers) implements XelonFault {
            public Answers(int status, String body) {
                this(status, body, Map.of());
            }
        }

        /** Carries the request out, and answers with this status all the same. */
        record ActsAndAnswers(int status) implements XelonFault {}

        /** Carries the request out, and never answers. */
        record ActsAndHangs() implements XelonFault {}

        /** Neither carries it out nor answers. */
        record Hangs() implements XelonFault {}
    }

    private static final String CLUSTER = "sandbox";
    private static final String CLIENT = "sandbox-client";
    private static final String ROOT = "/api/v2/kubernetes/" + CLUSTER;
    private static final Pattern POOL = Pattern.compile("(GET|POST) /pools/([^/]+)(/nodes)?");

    private record Response(int status, JsonNode body) {}

    private final VirtualMachines fleet;
    private final String token = UUID.randomUUID().toString();
    private final HttpServer server;
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final Map<String, XelonFault> faults = new ConcurrentHashMap<>();
    private final Map<String, String> statuses = new ConcurrentHashMap<>();
    private final Map<String, JsonNode> frozen = new ConcurrentHashMap<>();

    /** The fleet's scheme must be {@code xelon}. */
    public XelonCloud(Vertx vertx, VirtualMachines fleet) {
        this.fleet = fleet;
        this.server = vertx.createHttpServer()
                .requestHandler(request -> {
                    var _ = vertx.executeBlocking(Executors.callable(() -> serve(request)));
                })
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }

    /** What the controller needs in order to use this API. */
    public Map<String, String> environment() {
        return Map.of(
                "XELON_BASE_URL", "http://127.0.0.1:" + server.actualPort() + "/api/v2/",
                "XELON_TOKEN", token,
                "XELON_CLIENT_ID", CLIENT,
                "XELON_KUBERNETES_CLUSTER_ID", CLUSTER);
    }

    /** The requests so far that start so. Each reads like {@code POST /pools/a/nodes} or {@code DELETE /nodes/n1}. */
    public List<String> requests(String start) {
        return requests.stream().filter(request -> request.startsWith(start)).toList();
    }

    /** From now on, for the requests that start so. */
    public void inject(String start, XelonFault fault) {
        faults.put(start, fault);
    }

    /** Reads of a pool show it as it is now, whatever happens to it. */
    public void freezeReads(String pool) {
        frozen.put(pool, describe(pool));
    }

    /** Ends every fault, and lets reads catch up. */
    public void recover() {
        faults.clear();
        frozen.clear();
    }

    /** Reports a node, by its identifier, in a state such as {@code Error}. */
    public void setStatus(String node, String status) {
        statuses.put(node, status);
    }

    @Override
    public void close() {
        var _ = server.close();
    }

    private void serve(HttpServerRequest request) {
        String line = request.method() + " " + request.uri().replace(ROOT, "");
        XelonFault fault = faults.entrySet().stream()
                .filter(entry -> line.startsWith(entry.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(null);
        HttpServerResponse response = request.response().putHeader("Content-Type", "application/json");
        requests.add(line);
        switch (fault) {
            case null -> {
                Response answer = act(request, line);
                var _ = response.setStatusCode(answer.status).end(answer.body.toString());
            }
            case XelonFault.Answers(int status, String body, Map<String, String> headers) -> {
                response.headers().addAll(headers);
                var _ = response.setStatusCode(status).end(body);
            }
            case XelonFault.ActsAndAnswers(int status) -> {
                act(request, line);
                var _ = response.setStatusCode(status).end();
            }
            case XelonFault.ActsAndHangs _ -> act(request, line);
            case XelonFault.Hangs _ -> {}
        }
    }

    private Response act(HttpServerRequest request, String line) {
        if (!("Bearer " + token).equals(request.getHeader("Authorization"))
                || !CLIENT.equals(request.getHeader("X-User-Id"))) {
            return message(401, "Unauthenticated.");
        }
        if (line.equals("GET /pools")) {
            return new Response(
                    200,
                    Json.array()
                            .addAll(fleet.pools().stream().map(this::describe).toList()));
        }
        Matcher pool = POOL.matcher(line);
        if (pool.matches()
                && fleet.pools().contains(pool.group(2))
                && pool.group(1).equals("POST") == (pool.group(3) != null)) {
            if (pool.group(3) == null) {
                return new Response(200, frozen.getOrDefault(pool.group(2), describe(pool.group(2))));
            }
            fleet.order(pool.group(2));
            return message(200, "The node is being created.");
        }
        Optional<VirtualMachines.Vm> doomed = fleet.pools().stream()
                .flatMap(id -> fleet.vms(id).stream())
                .filter(vm -> line.equals("DELETE /nodes/n" + vm.number()))
                .findFirst();
        doomed.ifPresent(fleet::delete);
        return doomed.isPresent() ? message(200, "The node is being deleted.") : message(404, "Not found.");
    }

    private JsonNode describe(String id) {
        Resources shape = fleet.node(new VirtualMachines.Vm(id, 0, VirtualMachines.Phase.BOOTING))
                .capacity();
        ObjectNode pool = Json.object()
                .put("identifier", id)
                .put("name", "pool " + id)
                .put("cpu", shape.cpuMillis() / 1000)
                .put("memory", shape.memoryBytes() >> 30)
                .put("disk", shape.orZero(Resources.EPHEMERAL_STORAGE).units() >> 30);
        ArrayNode nodes = pool.putArray("nodes");
        for (VirtualMachines.Vm vm : fleet.vms(id)) {
            String status = switch (vm.phase()) {
                case BOOTING -> "Created";
                case RUNNING -> "Deployed";
                case STOPPING -> "Deleting";
            };
            nodes.addObject()
                    .put("identifier", "n" + vm.number())
                    .put("localvmid", vm.phase() == VirtualMachines.Phase.BOOTING ? "" : vm.localId())
                    .put("name", vm.name())
                    .put("status", statuses.getOrDefault("n" + vm.number(), status));
        }
        return pool;
    }

    private static Response message(int status, String text) {
        return new Response(status, Json.object().put("message", text));
    }
}
