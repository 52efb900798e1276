package dev.trimtab.platform.cluster.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trimtab.platform.cluster.EventLoops;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.serving.Credential;
import dev.trimtab.testing.TunnelProxy;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server on loopback has a certificate for {@code api.example} alone, and answers with the token that it got. */
class KubeconfigTest {
    private final Credential authority = Credential.authority("CN=test", Instant.now(), Duration.ofDays(1));

    private final Vertx vertx = EventLoops.of(1);
    private int port;

    @TempDir
    Path folder;

    @BeforeEach
    void serve() {
        Credential own = authority.issue("CN=api", List.of("api.example"), Instant.now());
        port = vertx.createHttpServer(new HttpServerOptions()
                        .setSsl(true)
                        .setKeyCertOptions(new PemKeyCertOptions()
                                .setCertValue(Buffer.buffer(own.certificatePem()))
                                .setKeyValue(Buffer.buffer(own.keyPem()))))
                .requestHandler(request -> request.response()
                        .end(Json.object()
                                .put("token", request.getHeader("Authorization"))
                                .toString()))
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    @AfterEach
    void stop() {
        var _ = vertx.close();
    }

    @Test
    void theCertificateIsCheckedAgainstTlsServerName() throws IOException {
        assertThat(sent(file("tls-server-name: api.example", "token: t"), Map.of()))
                .isEqualTo("Bearer t");
        assertThat(connect(file("tls-server-name: other.example", "token: t"), Map.of())
                        .api(vertx)
                        .get("/api")
                        .ok())
                .isFalse();
        assertThat(connect(file("", "token: t"), Map.of())
                        .api(vertx)
                        .get("/api")
                        .ok())
                .isFalse();
    }

    @Test
    void aTokenFileIsReadFromTheKubeconfigsFolderAndAgainAfterAMinute() throws IOException {
        Path token = Files.writeString(folder.resolve("token"), "first\n");
        assertThat(sent(file("tls-server-name: api.example", "tokenFile: token"), Map.of()))
                .isEqualTo("Bearer first");

        AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
        RenewedToken renewed = RenewedToken.inFile("tokenFile", token, now::get);
        Files.writeString(token, "second");
        now.set(Instant.EPOCH.plusSeconds(60));
        assertThat(renewed.getToken()).isEqualTo("second");
        Files.delete(token);
        now.set(Instant.EPOCH.plusSeconds(120));
        assertThat(renewed.getToken()).isEqualTo("second");
    }

    @Test
    void aPlugInMayWriteToStandardErrorAndGetsItsArgumentsAsText() throws IOException {
        Files.writeString(folder.resolve("login.sh"), """
                echo 'Logging in: {please wait' >&2
                echo "{\\"status\\": {\\"token\\": \\"$1$SUFFIX\\"}}"
                """);
        String exec =
                "exec: {apiVersion: client.authentication.k8s.io/v1, command: sh, args: ['%s', '$HOME'], env: [{name: SUFFIX, value: -x}]}"
                        .formatted(folder.resolve("login.sh"));

        assertThat(sent(file("tls-server-name: api.example", exec), Map.of())).isEqualTo("Bearer $HOME-x");
    }

    @Test
    void aPlugInThatIsMissingIsNamedWithItsHint() throws IOException {
        Path file = file("", "exec: {command: ./absent, installHint: Install it first.}");

        assertThatThrownBy(() -> connect(file, Map.of()))
                .hasMessageContainingAll("exec plug-in ./absent", "Install it first.");
    }

    @Test
    void proxyUrlIsUsedWhateverNoProxySaysAndTheEnvironmentsProxyOtherwise() throws IOException {
        try (TunnelProxy proxy = new TunnelProxy()) {
            assertThat(sent(
                            file("tls-server-name: api.example, proxy-url: '" + proxy.address() + "'", "token: t"),
                            Map.of("NO_PROXY", "*")))
                    .isEqualTo("Bearer t");
            Path named = file("", "token: t");
            Files.writeString(named, Files.readString(named).replace("127.0.0.1", "api.example"));
            assertThat(sent(named, Map.of("HTTPS_PROXY", proxy.address(), "NO_PROXY", "*.svc")))
                    .isEqualTo("Bearer t");

            assertThat(proxy.tunnels()).containsExactly("127.0.0.1:" + port, "api.example:" + port);
        }
    }

    @Test
    void theFilesOfKubeconfigAreMergedAndAContextIsChosenOrSuggested() throws IOException {
        Path more = Files.writeString(
                folder.resolve("more"),
                "{apiVersion: v1, kind: Config, current-context: staging, contexts: [{name: staging, context: {cluster: c, user: u, namespace: shop}}]}"
                        .replace("{apiVersion", "---\n{apiVersion"));
        Map<String, String> environment =
                Map.of("KUBECONFIG", file("", "token: t") + ":" + folder.resolve("absent") + ":" + more);

        assertThat(new Kubeconfig("--kubeconfig", null, null, environment)
                        .connect()
                        .namespace())
                .isEqualTo("default");
        assertThat(new Kubeconfig("--kubeconfig", null, "staging", environment)
                        .connect()
                        .namespace())
                .isEqualTo("shop");
        assertThatThrownBy(new Kubeconfig("--kubeconfig", null, "stagign", environment)::connect)
                .hasMessage("--context: the kubeconfig has no context stagign (did you mean staging?)");
    }

    @Test
    void aPodIsInsideOnlyTheClusterThatItRunsIn() throws IOException {
        Path file = file("", "token: t");

        assertThat(connect(file, Map.of("KUBERNETES_SERVICE_HOST", "127.96.0.1", "KUBERNETES_SERVICE_PORT", "443"))
                        .inCluster())
                .isFalse();
        assertThat(connect(file, Map.of("KUBERNETES_SERVICE_HOST", "127.0.0.1", "KUBERNETES_SERVICE_PORT", "" + port))
                        .inCluster())
                .isTrue();
    }

    private Path file(String cluster, String user) throws IOException {
        Files.writeString(folder.resolve("ca.crt"), authority.certificatePem());
        return Files.writeString(folder.resolve("config"), """
                apiVersion: v1
                kind: Config
                current-context: main
                contexts: [{name: main, context: {cluster: c, user: u}}]
                clusters: [{name: c, cluster: {server: "https://127.0.0.1:%d", certificate-authority: ca.crt, %s}}]
                users: [{name: u, user: {%s}}]
                """.formatted(port, cluster, user));
    }

    private static Connection connect(Path file, Map<String, String> environment) {
        return new Kubeconfig("--kubeconfig", file, null, environment).connect();
    }

    private String sent(Path file, Map<String, String> environment) {
        Reply reply = connect(file, environment).api(vertx).get("/api");
        assertThat(reply.ok()).as(reply.problem()).isTrue();
        return reply.body().path("token").asText();
    }
}
