package dev.trimtab.platform.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LiveTlsTest {
    private final Instant now = Instant.now();
    private final Credential older = Credential.authority("CN=older", now, Duration.ofDays(1));
    private final Credential newer = Credential.authority("CN=newer", now, Duration.ofDays(1));
    private final Vertx vertx = Vertx.vertx();
    private final LiveTls tls = new LiveTls(issuedBy(older), List.of(older.certificate()));
    private final int port = result(vertx.createHttpServer(tls.options())
                    .requestHandler(request -> request.response().end(caller(request)))
                    .listen(0, "127.0.0.1"))
            .actualPort();

    @AfterEach
    void stop() {
        result(vertx.close());
    }

    @Test
    void noConnectionIsLostWhileTheCertificateIsReplaced() {
        HttpClient client = vertx.createHttpClient(trusting(older, newer).setKeepAlive(false));
        for (int i = 0; i < 20; i++) {
            Credential next = issuedBy(i % 2 == 0 ? newer : older);
            Future<Buffer> answer = get(client);
            tls.replace(next, List.of(older.certificate()));
            assertThat(result(answer)).hasToString("nobody");
        }
    }

    @Test
    void aNewConnectionMeetsTheNewCertificate() {
        assertThatThrownBy(() -> call(trusting(newer))).isInstanceOf(CompletionException.class);
        tls.replace(issuedBy(newer), List.of(older.certificate()));
        assertThat(call(trusting(newer))).isEqualTo("nobody");
    }

    @Test
    void aCallersCertificateCountsOnlyWhileItsAuthorityIsTrusted() {
        assertThat(call(showing(older))).isEqualTo("certified");
        assertThatThrownBy(() -> assertThat(call(showing(newer))).isEqualTo("certified"));

        tls.replace(issuedBy(older), List.of(newer.certificate()));

        assertThat(call(showing(newer))).isEqualTo("certified");
        assertThatThrownBy(() -> assertThat(call(showing(older))).isEqualTo("certified"));
    }

    private Credential issuedBy(Credential authority) {
        return authority.issue("CN=peer", List.of("127.0.0.1"), now);
    }

    private HttpClientOptions showing(Credential authority) {
        Credential own = issuedBy(authority);
        return trusting(older)
                .setKeyCertOptions(new PemKeyCertOptions()
                        .setCertValue(Buffer.buffer(own.certificatePem()))
                        .setKeyValue(Buffer.buffer(own.keyPem())));
    }

    private static HttpClientOptions trusting(Credential... authorities) {
        PemTrustOptions trust = new PemTrustOptions();
        Stream.of(authorities).forEach(authority -> trust.addCertValue(Buffer.buffer(authority.certificatePem())));
        return new HttpClientOptions().setSsl(true).setTrustOptions(trust);
    }

    private String call(HttpClientOptions options) {
        return result(get(vertx.createHttpClient(options))).toString();
    }

    private Future<Buffer> get(HttpClient client) {
        return client.request(HttpMethod.GET, port, "127.0.0.1", "/")
                .compose(request -> request.send().compose(HttpClientResponse::body));
    }

    private static String caller(HttpServerRequest request) {
        try {
            return request.connection().peerCertificates().isEmpty() ? "nobody" : "certified";
        } catch (SSLPeerUnverifiedException _) {
            return "nobody";
        }
    }

    private static <T> T result(Future<T> future) {
        return future.toCompletionStage()
                .toCompletableFuture()
                .orTimeout(60, TimeUnit.SECONDS)
                .join();
    }
}
