package dev.trimtab.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import dev.trimtab.platform.cluster.EventLoops;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.NetClient;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** An HTTP proxy that leads every tunnel to the same port on loopback, whatever host was asked for. */
public final class TunnelProxy implements AutoCloseable {
    private final Vertx vertx = EventLoops.of(1);
    private final NetClient client = vertx.createNetClient();
    private final List<String> tunnels = new CopyOnWriteArrayList<>();
    private final int port;

    public TunnelProxy() {
        port = vertx.createHttpServer()
                .requestHandler(this::tunnel)
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    /** With a user and a password. */
    public String address() {
        return "http://me:word@127.0.0.1:" + port;
    }

    /** The {@code host:port} of each caller that gave the password. */
    public List<String> tunnels() {
        return List.copyOf(tunnels);
    }

    @Override
    public void close() {
        var _ = vertx.close();
    }

    private void tunnel(HttpServerRequest request) {
        if (!("Basic " + Base64.getEncoder().encodeToString("me:word".getBytes(UTF_8)))
                .equals(request.getHeader("Proxy-Authorization"))) {
            request.response().setStatusCode(407).end();
            return;
        }
        tunnels.add(request.uri());
        request.pause();
        client.connect(HostAndPort.fromString(request.uri()).getPort(), "127.0.0.1")
                .onFailure(_ -> request.response().setStatusCode(502).end())
                .onSuccess(server -> request.toNetSocket().onSuccess(caller -> {
                    caller.pipeTo(server);
                    server.pipeTo(caller);
                }));
    }
}
