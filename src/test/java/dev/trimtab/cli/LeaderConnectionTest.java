package dev.trimtab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.net.HostAndPort;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.runtime.LeaderAddress;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.ServerWebSocket;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The sandbox has no kubelet to forward a port, so a stand-in speaks the API server's side of it. */
class LeaderConnectionTest {
    private final Vertx vertx = Vertx.vertx();
    private final List<String> forwards = new CopyOnWriteArrayList<>();
    private final ObjectNode lease = Json.object();
    private KubernetesClient client;

    @BeforeEach
    void serve() {
        int port = vertx.createHttpServer(new HttpServerOptions().addWebSocketSubProtocol("v4.channel.k8s.io"))
                .requestHandler(this::answer)
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
        client = new KubernetesClientBuilder()
                .withConfig(new ConfigBuilder(Config.empty())
                        .withMasterUrl("http://127.0.0.1:" + port)
                        .build())
                .build();
    }

    @AfterEach
    void stop() {
        client.close();
        var _ = vertx.close();
    }

    @Test
    void aLeaderInAPodIsReachedByPortForward() {
        heldBy(new Key("ops", "trimtab-abc"), "0.0.0.0:8085");
        assertThat(LeaderConnection.use(client, "kube-system", LeaderConnectionTest::ping))
                .isEqualTo("ping");
        assertThat(forwards).containsExactly("/api/v1/namespaces/ops/pods/trimtab-abc/portforward?ports=8085");
    }

    @Test
    void anAddressFromTheLeaseIsUsedOnlyIfItIsOnThisMachine() {
        heldBy(null, "localhost:9000");
        assertThat(LeaderConnection.use(client, "kube-system", URI::toString)).isEqualTo("http://localhost:9000");
        heldBy(null, "elsewhere.example:9000");
        assertThatThrownBy(() -> LeaderConnection.use(client, "kube-system", URI::toString))
                .hasMessageContaining("--server");
    }

    @Test
    void withNoLeaderItSaysWhatToDo() {
        assertThatThrownBy(() -> LeaderConnection.use(client, "kube-system", URI::toString))
                .hasMessageContaining("nobody holds Lease kube-system/trimtab");
    }

    private void heldBy(@Nullable Key pod, String address) {
        lease.putObject("spec").put("holderIdentity", "leader");
        lease.putObject("metadata")
                .set("annotations", Json.tree(new LeaderAddress(pod, HostAndPort.fromString(address)).annotations()));
    }

    private void answer(HttpServerRequest request) {
        if (request.path().endsWith("/portforward")) {
            forwards.add(request.uri());
            request.toWebSocket().onSuccess(LeaderConnectionTest::echo);
        } else {
            request.response().end(request.path().contains("/leases/") ? lease.toString() : """
                    {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "trimtab-abc", "namespace": "ops"}, "status": {"phase": "Running"}}""");
        }
    }

    /** Each frame starts with its channel, and the first on each channel names the port. */
    private static void echo(ServerWebSocket socket) {
        socket.binaryMessageHandler(socket::writeBinaryMessage);
        IntStream.of(0, 1)
                .forEach(channel -> socket.writeBinaryMessage(
                        Buffer.buffer().appendByte((byte) channel).appendShortLE((short) 8085)));
    }

    private static String ping(URI address) {
        try (Socket socket = new Socket(address.getHost(), address.getPort())) {
            socket.setSoTimeout(30_000);
            socket.getOutputStream().write("ping".getBytes(UTF_8));
            return new String(socket.getInputStream().readNBytes(4), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
