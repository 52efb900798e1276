package dev.trimtab.platform.reporting;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import dev.trimtab.platform.cluster.EventLoops;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.net.Socket;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoopbackTest {
    /** Another loopback address stands for the pod's own, to which a mesh's sidecar hands calls on. */
    @ParameterizedTest
    @CsvSource({
        "127.0.0.1,127.0.0.1,200",
        "127.0.0.1,127.0.0.2,403",
        "127.0.0.6,127.0.0.2,403",
        "127.0.0.6,127.0.0.1,403"
    })
    void onlyAConnectionToAndFromLocalhostIsAnswered(String from, String to, int status) throws IOException {
        Vertx vertx = EventLoops.of(1);
        Router router = Router.router(vertx);
        router.get("/")
                .handler(Loopback::only)
                .handler(request -> request.response().end());
        int port = vertx.createHttpServer()
                .requestHandler(router)
                .listen(0, to)
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();

        try (Socket socket = new Socket(InetAddresses.forString(to), port, InetAddresses.forString(from), 0)) {
            socket.getOutputStream()
                    .write("GET / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n".getBytes(UTF_8));

            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 " + status);
        } finally {
            var _ = vertx.close();
        }
    }
}
