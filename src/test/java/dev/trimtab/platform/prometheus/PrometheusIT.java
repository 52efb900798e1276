package dev.trimtab.platform.prometheus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.trimtab.core.model.Selector;
import dev.trimtab.lab.sandbox.history.RemoteWrite;
import dev.trimtab.lab.sandbox.process.Bundle;
import dev.trimtab.lab.sandbox.process.ChildProcess;
import dev.trimtab.lab.sandbox.process.Programs;
import dev.trimtab.lab.sandbox.process.Workspace;
import dev.trimtab.platform.prometheus.Prometheus.TimeSeries;
import dev.trimtab.platform.serving.Credential;
import dev.trimtab.scaler.predictive.forecast.Series;
import dev.trimtab.scaler.predictive.publishing.Knowledge;
import dev.trimtab.scaler.predictive.source.Subjects;
import dev.trimtab.scaler.predictive.source.prometheus.PrometheusSource;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.LongToDoubleFunction;
import org.bouncycastle.crypto.generators.OpenBSDBCrypt;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A real Prometheus behind TLS from a private CA and a password, with six hours of history. */
class PrometheusIT {
    private static final Bundle PROMETHEUS = Bundle.of("prometheus", "prometheus");
    private static final Credentials PASSWORD = new Credentials.Basic("reader", "hush");
    private static final Duration SPAN = Duration.ofHours(6);
    private static final String AWKWARD = "a\"} or up{b=\"\\";

    @AutoClose
    static Workspace workspace;

    static Instant now;
    static URI address;
    static Trust privateCa;

    @BeforeAll
    static void start() throws Exception {
        workspace = new Workspace();
        now = Knowledge.stepOf(Instant.now());
        Programs programs = Programs.ofThisMachine();
        String data = workspace.directory().resolve("data").toString();
        Credential authority = Credential.authority("CN=private", Instant.now(), Duration.ofDays(1));
        Credential server = authority.issue("CN=prometheus", List.of("127.0.0.1"), Instant.now());
        privateCa = Trust.authorities("--prometheus-ca-file", workspace.write("ca.crt", authority.certificatePem()));
        Path web = workspace.write(
                "web.yml",
                "tls_server_config: {cert_file: %s, key_file: %s}\nbasic_auth_users: {reader: '%s'}\n"
                        .formatted(
                                workspace.write("tls.crt", server.certificatePem()),
                                workspace.write("tls.key", server.keyPem()),
                                OpenBSDBCrypt.generate("hush".toCharArray(), new byte[16], 4)));
        String listen = "127.0.0.1:" + workspace.freePort();
        address = URI.create("https://" + listen);
        ChildProcess prometheus = workspace.start(
                "prometheus",
                List.of(
                        programs.find(PROMETHEUS, "prometheus").toString(),
                        "--config.file=" + workspace.write("empty.yml", "{}"),
                        "--web.config.file=" + web,
                        "--web.enable-remote-write-receiver",
                        "--web.listen-address=" + listen,
                        "--storage.tsdb.path=" + data),
                Map.of());
        await().atMost(Duration.ofSeconds(90))
                .failFast(prometheus::requireAlive)
                .ignoreExceptionsInstanceOf(QueryFailure.class)
                .untilAsserted(() -> client(PASSWORD, privateCa).query("vector(1)", now, _ -> {}));

        try (HttpClient http =
                HttpClient.newBuilder().sslContext(privateCa.context()).build()) {
            HttpResponse<String> written = http.send(
                    HttpRequest.newBuilder(address.resolve("/api/v1/write"))
                            .header("Authorization", PASSWORD.authorization().orElseThrow())
                            .header("Content-Type", "application/x-protobuf")
                            .header("Content-Encoding", "snappy")
                            .POST(HttpRequest.BodyPublishers.ofByteArray(history()))
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
            assertThat(written.statusCode()).as(written.body()).isEqualTo(204);
        }
    }

    @Test
    void aWorkloadsCpuIsItsOwnContainersInCoresEachCountedOnce() {
        Series history = source().history(Subjects.of(Subjects.CPU_50), now.minus(Duration.ofDays(371)), now);

        assertThat(history.observed()).isEqualTo(SPAN);
        assertThat(history.end()).isEqualTo(now.minus(Knowledge.STEP));
        assertThat(Arrays.stream(history.from(history.time(1)).values()))
                .allSatisfy(cores -> assertThat(cores).isCloseTo(0.75, within(1e-6)));
        assertThat(source().recent(Subjects.of(Subjects.CPU_50), now).getLast().value())
                .isCloseTo(0.75, within(1e-6));
    }

    @Test
    void aRangeOfMoreStepsThanTheServerAllowsIsSplitWithoutLossOrOverlap() {
        List<TimeSeries.Sample> samples = new ArrayList<>();
        client(PASSWORD, privateCa)
                .range(
                        "sum(queue_depth{queue=\"mail\"})",
                        now.minus(SPAN),
                        now,
                        Duration.ofSeconds(1),
                        series -> samples.addAll(series.samples()));

        assertThat(samples).hasSize((int) SPAN.toSeconds() + 1);
        assertThat(samples.stream().map(TimeSeries.Sample::time).distinct()).hasSameSizeAs(samples);
    }

    @Test
    void nanIsAGapAndNoSeriesIsNoReading() {
        Series history =
                source().history(Subjects.external("queue.depth", Selector.parse("queue=jobs")), now.minus(SPAN), now);

        assertThat(Arrays.stream(history.values()).boxed().distinct()).containsExactly(40.0, Double.NaN);
        assertThat(source().recent(Subjects.external("nothing", Selector.EVERYTHING), now))
                .isEmpty();
    }

    @Test
    void selectorsStayTextAndInsideTheNamespace() {
        assertThat(latest(Selector.matching(Map.of("queue", AWKWARD)))).isEqualTo(7);
        assertThat(latest(Selector.parse("queue in (jobs,mail,m..l)"))).isEqualTo(42);
        assertThat(latest(Selector.parse("queue,queue notin (jobs),!missing"))).isEqualTo(9);
        assertThatThrownBy(() -> latest(Selector.parse("namespace=bank")))
                .hasMessageContaining("only metrics of namespace shop");
        assertThatThrownBy(() -> source().recent(Subjects.external("up)or(vector(1)", Selector.EVERYTHING), now))
                .hasMessageContaining("not a Prometheus metric name");
    }

    @Test
    void theCaAndThePasswordAreChecked() {
        assertThatThrownBy(() -> client(PASSWORD, Trust.SYSTEM).query("up", now, _ -> {}))
                .hasMessageContaining("certification path");
        assertThatThrownBy(() -> client(Credentials.NONE, privateCa).query("up", now, _ -> {}))
                .hasMessageContaining("credentials were refused");
        assertThatThrownBy(() -> client(PASSWORD, Trust.INSECURE).query("sum(", now, _ -> {}))
                .hasMessageContaining("HTTP 400")
                .hasMessageContaining("parse error");
    }

    private static double latest(Selector selector) {
        return source().recent(Subjects.external("queue_depth", selector), now)
                .getLast()
                .value();
    }

    private static PrometheusSource source() {
        return new PrometheusSource(
                new Prometheus.Config(address, PASSWORD, privateCa, Duration.ofMinutes(1), Map.of()));
    }

    private static Prometheus client(Credentials credentials, Trust trust) {
        return new Prometheus(new Prometheus.Config(address, credentials, trust, Duration.ofMinutes(1), Map.of()));
    }

    private static byte[] history() {
        return RemoteWrite.of(
                cpu("shop", "web-5d4f8c7b9d-x7k2p", "app", 0.5),
                cpu("shop", "web-66b8c45f7-q2w4r", "app", 0.25),
                // The same kubelet, scraped under a second Service.
                RemoteWrite.series(
                        now.minus(SPAN),
                        SPAN,
                        age -> 0.25 * age,
                        "__name__",
                        "container_cpu_usage_seconds_total",
                        "container",
                        "app",
                        "namespace",
                        "shop",
                        "pod",
                        "web-66b8c45f7-q2w4r",
                        "service",
                        "twin"),
                cpu("shop", "web-5d4f8c7b9d-x7k2p", "", 0.5),
                cpu("shop", "web-api-5d4f8c7b9d-x7k2p", "app", 9),
                cpu("shop", "web-agent-x7k2p", "app", 9),
                cpu("bank", "web-5d4f8c7b9d-x7k2p", "app", 9),
                queue("shop", "jobs", age -> age / 3600 == 2 ? Double.NaN : 40),
                queue("shop", "mail", _ -> 2),
                queue("shop", AWKWARD, _ -> 7),
                queue("bank", "jobs", _ -> 1000));
    }

    private static byte[] cpu(String namespace, String pod, String container, double cores) {
        return RemoteWrite.series(
                now.minus(SPAN),
                SPAN,
                age -> cores * age,
                "__name__",
                "container_cpu_usage_seconds_total",
                "container",
                container,
                "namespace",
                namespace,
                "pod",
                pod);
    }

    private static byte[] queue(String namespace, String queue, LongToDoubleFunction depth) {
        return RemoteWrite.series(
                now.minus(SPAN), SPAN, depth, "__name__", "queue_depth", "namespace", namespace, "queue", queue);
    }
}
