package dev.trimtab.lab.sandbox;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.trimtab.lab.sandbox.plane.Account;
import dev.trimtab.lab.sandbox.plane.ControlPlane;
import dev.trimtab.platform.cluster.EventLoops;
import dev.trimtab.platform.cluster.decode.Json;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.ServerWebSocket;
import io.vertx.core.http.WebSocketClient;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.core.http.WebSocketConnectOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.parsetools.RecordParser;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * An HTTP proxy in front of a sandbox's API server, which fails chosen requests and watches of one client. Start the
 * controller with {@code "--kubeconfig=" + proxy.kubeconfig()}. It ends with the sandbox.
 */
public final class ApiProxy {
    private static final int MOST_CONNECTIONS = 4;

    /** A request, with the time at which it arrived. */
    public record Call(Instant time, String method, String path, boolean watch, boolean dryRun) {
        public boolean write() {
            return !method.equals("GET");
        }

        public boolean lease() {
            return path.contains("/leases");
        }
    }

    private record Refusal(int status, Predicate<Call> calls) {}

    private final HttpClient upstream;
    private final WebSocketClient sockets;
    private final Path kubeconfig;
    private final Set<Watch> watches = ConcurrentHashMap.newKeySet();
    private final List<BiConsumer<Call, Integer>> listeners = new CopyOnWriteArrayList<>();
    private final Multiset<Integer> injected = ConcurrentHashMultiset.create();
    private final AtomicInteger stalls = new AtomicInteger();
    private volatile Refusal refusal = new Refusal(0, _ -> false);
    private volatile Predicate<Call> stalled = _ -> false;

    public ApiProxy(Sandbox sandbox) {
        ControlPlane plane = sandbox.plane();
        // A loop of its own, so that the simulated kubelets never delay a renewal of the Lease.
        Vertx vertx = EventLoops.of(1);
        sandbox.onClose(vertx::close);
        PemTrustOptions trust = new PemTrustOptions()
                .addCertValue(Buffer.buffer(plane.trust().cluster().certificatePem()));
        sockets = vertx.createWebSocketClient(new WebSocketClientOptions()
                .setDefaultHost("127.0.0.1")
                .setDefaultPort(plane.port())
                .setSsl(true)
                .setTrustOptions(trust)
                .setMaxFrameSize(Integer.MAX_VALUE));
        // TLS handshakes would be most of the proxy's work, so it takes plain HTTP and shares connections onward.
        upstream = vertx.createHttpClient(
                new HttpClientOptions()
                        .setDefaultHost("127.0.0.1")
                        .setDefaultPort(plane.port())
                        .setSsl(true)
                        .setUseAlpn(true)
                        .setProtocolVersion(HttpVersion.HTTP_2)
                        .setTrustOptions(trust),
                new PoolOptions().setHttp2MaxSize(MOST_CONNECTIONS));
        int port = vertx.createHttpServer(new HttpServerOptions().setHttp2ClearTextEnabled(false))
                .exceptionHandler(_ -> {})
                .connectionHandler(connection -> connection.exceptionHandler(_ -> {}))
                .requestHandler(this::accept)
                .webSocketHandler(this::tunnel)
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
        kubeconfig = plane.writeKubeconfig("proxy-" + port, "http://127.0.0.1:" + port, plane.token(Account.TRIMTAB));
    }

    /** For the controller's usual account. */
    public Path kubeconfig() {
        return kubeconfig;
    }

    /** The listener gets each request that was passed on, with the API server's status, on an event loop. */
    public void onAnswer(BiConsumer<Call, Integer> listener) {
        listeners.add(listener);
    }

    /** From now on these requests get this status, and do not reach the API server. */
    public void refuse(int status, Predicate<Call> calls) {
        refusal = new Refusal(status, calls);
    }

    /** These watches, open or yet to be opened, stay open and deliver nothing, not even their end. */
    public void stall(Predicate<Call> calls) {
        stalled = calls;
        watches.forEach(Watch::flush);
    }

    /** Ends these watches as the API server does when their version has been compacted away. What was held is lost. */
    public void expire(Predicate<Call> calls) {
        watches.stream().filter(watch -> calls.test(watch.call)).forEach(Watch::expire);
    }

    /** Ends refusals and stalls. What was held back now arrives. */
    public void heal() {
        refuse(0, _ -> false);
        stall(_ -> false);
    }

    /** How many requests and watches have been failed with this status. */
    public int injected(int status) {
        return injected.count(status);
    }

    /** How many watches have had something held back. */
    public int stalledWatches() {
        return stalls.get();
    }

    private void accept(HttpServerRequest request) {
        Call call = new Call(
                Instant.now(),
                request.method().name(),
                requireNonNull(request.path()),
                "true".equals(request.getParam("watch")),
                request.params().contains("dryRun"));
        Refusal current = refusal;
        if (current.calls().test(call)) {
            injected.add(current.status());
            var _ = request.response()
                    .setStatusCode(current.status())
                    .putHeader("Content-Type", "application/json")
                    .putHeader("Retry-After", "1")
                    .end(status(current.status()));
            return;
        }
        request.body()
                .compose(body -> upstream.request(request.method(), request.uri())
                        .compose(onward -> {
                            onward.headers()
                                    .addAll(request.headers())
                                    .remove("Host")
                                    .remove("Connection")
                                    .remove("Accept-Encoding")
                                    .remove("Transfer-Encoding");
                            onward.connection().exceptionHandler(_ -> {});
                            onward.exceptionHandler(_ -> {});
                            return call.write() ? onward.send(body) : onward.send();
                        }))
                .onSuccess(answer -> relay(call, answer, request.response()))
                .onFailure(_ -> request.response().reset());
    }

    /** The operator SDK watches over WebSockets, which meet no faults here. */
    private void tunnel(ServerWebSocket client) {
        client.exceptionHandler(_ -> {});
        sockets.connect(new WebSocketConnectOptions()
                        .setURI(client.uri())
                        .addHeader("Authorization", client.headers().get("Authorization")))
                .onSuccess(server -> {
                    server.exceptionHandler(_ -> {})
                            .frameHandler(client::writeFrame)
                            .closeHandler(_ -> client.close());
                    client.closeHandler(_ -> server.close());
                })
                .onFailure(_ -> client.close());
    }

    private void relay(Call call, HttpClientResponse answer, HttpServerResponse response) {
        listeners.forEach(listener -> listener.accept(call, answer.statusCode()));
        if (response.closed()) {
            answer.exceptionHandler(_ -> {}).request().reset();
            return;
        }
        response.setStatusCode(answer.statusCode())
                .headers()
                .addAll(answer.headers())
                .remove(":status");
        if (call.watch() && answer.statusCode() == 200) {
            new Watch(call, answer.request(), response).follow(answer);
        } else {
            answer.body().compose(response::end).onFailure(_ -> response.reset());
        }
    }

    private static String status(int code) {
        return Json.object()
                .put("apiVersion", "v1")
                .put("kind", "Status")
                .put("status", "Failure")
                .put("message", "injected by the sandbox")
                .put("code", code)
                .toString();
    }

    /** Passes on whole events, so that an error can be put between two of them. */
    private final class Watch {
        private final Call call;
        private final HttpClientRequest source;
        private final HttpServerResponse response;
        private final Deque<Runnable> held = new ArrayDeque<>();
        private final Context loop = requireNonNull(Vertx.currentContext());
        private boolean counted;

        Watch(Call call, HttpClientRequest source, HttpServerResponse response) {
            this.call = call;
            this.source = source;
            this.response = response;
        }

        void follow(HttpClientResponse answer) {
            var _ = response.setChunked(true).closeHandler(_ -> drop()).writeHead();
            watches.add(this);
            answer.handler(RecordParser.newDelimited("\n", event -> pass(() -> response.write(event + "\n"))))
                    .endHandler(_ -> pass(() -> finish(response::end)))
                    .exceptionHandler(_ -> pass(() -> finish(response::reset)));
        }

        void flush() {
            onLoop(() -> {
                while (!held.isEmpty() && watches.contains(this) && !stalled.test(call)) {
                    held.poll().run();
                }
                if (!held.isEmpty() && watches.contains(this) && !counted) {
                    counted = true;
                    stalls.incrementAndGet();
                }
            });
        }

        void expire() {
            onLoop(() -> finish(() -> {
                injected.add(410);
                var _ = response.end("{\"type\":\"ERROR\",\"object\":" + status(410) + "}\n");
                source.reset();
            }));
        }

        private void pass(Runnable step) {
            onLoop(() -> held.add(step));
            flush();
        }

        private void finish(Runnable lastStep) {
            if (watches.remove(this)) {
                lastStep.run();
            }
        }

        private void drop() {
            finish(source::reset);
        }

        private void onLoop(Runnable step) {
            loop.runOnContext(_ -> step.run());
        }
    }
}
