package dev.trimtab.testing;

import dev.trimtab.sandbox.Sandbox;
import dev.trimtab.sandbox.plane.Account;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetSocket;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A TCP proxy in front of a sandbox's API server, which can fail for one client while the cluster carries on. Start the
 * controller with {@code "--kubeconfig=" + proxy.kubeconfig()}. It ends with the sandbox.
 */
public final class FaultProxy {
    private enum Mode {
        PASSING,
        FROZEN,
        CUT
    }

    private final NetClient client;
    private final int upstreamPort;
    private final Path kubeconfig;
    private final Set<NetSocket> sockets = new HashSet<>();
    private Mode mode = Mode.PASSING;

    public FaultProxy(Sandbox sandbox) {
        Vertx vertx = sandbox.vertx();
        client = vertx.createNetClient();
        upstreamPort = sandbox.plane().port();
        int port = vertx.createNetServer()
                .connectHandler(this::accept)
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
        kubeconfig = sandbox.plane()
                .writeKubeconfig(
                        "proxy-" + port,
                        "https://127.0.0.1:" + port,
                        sandbox.plane().token(Account.TRIMTAB));
    }

    /** For the controller's usual account. */
    public Path kubeconfig() {
        return kubeconfig;
    }

    /** Connections stay open and new ones are accepted, but no byte passes. */
    public synchronized void freeze() {
        mode = Mode.FROZEN;
        sockets.forEach(NetSocket::pause);
    }

    /** Closes every connection, and each new one at once. */
    public synchronized void cut() {
        mode = Mode.CUT;
        List.copyOf(sockets).forEach(NetSocket::close);
    }

    /** What was held back while frozen now arrives. */
    public synchronized void heal() {
        mode = Mode.PASSING;
        sockets.forEach(NetSocket::resume);
    }

    private void accept(NetSocket caller) {
        caller.pause();
        client.connect(upstreamPort, "127.0.0.1").onFailure(_ -> caller.close()).onSuccess(server -> {
            forward(caller, server);
            forward(server, caller);
        });
    }

    private synchronized void forward(NetSocket from, NetSocket to) {
        sockets.add(from);
        from.handler(to::write).exceptionHandler(_ -> from.close()).closeHandler(_ -> closed(from, to));
        switch (mode) {
            case PASSING -> from.resume();
            case FROZEN -> from.pause();
            case CUT -> from.close();
        }
    }

    private synchronized void closed(NetSocket from, NetSocket to) {
        sockets.remove(from);
        to.close();
    }
}
