package dev.trimtab.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.platform.serving.Credential;
import dev.trimtab.testing.TestCluster;
import dev.trimtab.testing.TunnelProxy;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What stands between Trimtab and others: a firewall, a proxy, a second cluster, and whoever scrapes it. */
@Tag("native")
class SurroundingsIT {
    private static final String API_SERVICE = "v1beta1.external.metrics.k8s.io";
    private static final String IHPA = """
            apiVersion: ihpa.ake.cyberagent.co.jp/v1beta2
            kind: IntelligentHorizontalPodAutoscaler
            metadata: {name: web}
            spec:
              metricProvider: {name: prometheus}
              template:
                spec:
                  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
                  maxReplicas: 9
                  metrics:
                    - {type: External, external: {metric: {name: orders}, target: {type: AverageValue, averageValue: "100"}}}
                    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}
            """;

    @AutoClose
    static TestCluster cluster;

    @AutoClose
    static final TunnelProxy proxy = new TunnelProxy();

    static final Set<String> tenants = ConcurrentHashMap.newKeySet();
    static ControllerProcess controller;
    static int prometheus;

    @BeforeAll
    static void start() {
        cluster = TestCluster.start(new SandboxOptions().withAuditLog());
        cluster.addNodes(1);
        cluster.apply(TestCluster.deployment("web", 1, "{requests: {cpu: 200m}}") + "---\n" + IHPA);
        prometheus = servePrometheus();
        controller = cluster.launchController(
                        Map.of("HTTPS_PROXY", proxy.address(), "NO_PROXY", "*.svc"),
                        "--scalers=predictive,resizer",
                        "--observe-scalers=resizer",
                        "--forecast-interval=1s",
                        "--prometheus-url=https://prometheus.example:" + prometheus,
                        "--prometheus-insecure",
                        "--prometheus-header=X-Scope-OrgID=team")
                .awaitReady();
    }

    @Test
    void prometheusIsReachedThroughTheProxyWithItsHeader() {
        cluster.await("a query", () -> assertThat(tenants).containsExactly("team"));

        assertThat(proxy.tunnels()).containsOnly("prometheus.example:" + prometheus);
    }

    @Test
    void soIsXelon() {
        try (TunnelProxy other = new TunnelProxy()) {
            cluster.launch(
                            Map.of(
                                    "HTTPS_PROXY",
                                    other.address(),
                                    "NO_PROXY",
                                    "*.svc",
                                    "XELON_BASE_URL",
                                    "https://xelon.example:" + prometheus + "/",
                                    "XELON_TOKEN",
                                    "token",
                                    "XELON_CLIENT_ID",
                                    "client",
                                    "XELON_KUBERNETES_CLUSTER_ID",
                                    "cluster"),
                            "xelon",
                            "pools")
                    .awaitExit(Duration.ofMinutes(1));

            assertThat(other.tunnels()).containsOnly("xelon.example:" + prometheus);
        }
    }

    @Test
    void onlyATokenThatRbacAllowsGetsTheValuesOfExternalMetrics() throws IOException {
        cluster.apply("""
                {apiVersion: v1, kind: ServiceAccount, metadata: {name: scraper}}
                ---
                {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: scraper}, roleRef: {kind: ClusterRole, name: "system:monitoring"}, subjects: [{kind: ServiceAccount, namespace: default, name: scraper}]}
                """);
        String allowed = cluster.kubectl("create", "token", "scraper").strip();
        cluster.await("the value", () -> assertThat(scrape("/metrics", allowed)).contains(" 4711.0"));

        for (String token : List.of(
                "", "nonsense", cluster.kubectl("create", "token", "default").strip())) {
            for (String path : List.of("/metrics", "/metrics/")) {
                assertThat(scrape(path, token))
                        .contains("trimtab_leader", "metric_type=\"cpu\"")
                        .doesNotContain("4711.0", "orders");
            }
        }
    }

    @Test
    void oneScalerActsWhileAnotherIsOnlyObserved() {
        cluster.apply(
                "{apiVersion: trimtab.dev/v1alpha1, kind: ResizePolicy, metadata: {name: web}, spec: {targetRef: {kind: Deployment, name: web}, container: main, base: {cpu: 80m}}}");

        cluster.await("both have decided", () -> {
            assertThat(cluster.get("hpa", "ihpa-web").isMissingNode()).isFalse();
            assertThat(controller.log()).contains("[resizer, observed only]", "Resized");
        });
        assertThat(cluster.controllerWrites())
                .noneMatch(write -> write.resource().matches("deployments|resizepolicies.*")
                        || write.body().toString().contains("addon-resizer"));
    }

    @Test
    void anApiServiceThatCannotBeReachedIsWithdrawnAndThePortIsNamed() {
        cluster.await(
                "it is reached",
                () -> assertThat(Kube.holds(cluster.get("APIService", API_SERVICE), "Available"))
                        .isTrue());
        // As behind a firewall, the API server's calls now end nowhere.
        cluster.patch(
                "Service",
                "kube-system/trimtab-external",
                "{spec: {type: ClusterIP, ports: [{port: " + controller.httpsPort() + "}]}}");

        cluster.await("it is withdrawn", Duration.ofMinutes(3), () -> {
            assertThat(cluster.get("APIService", API_SERVICE).isMissingNode()).isTrue();
            assertThat(controller
                            .get("/api/explain?kind=scaler&name=predictive")
                            .body())
                    .contains("cannot reach port " + controller.httpsPort());
        });
    }

    @Test
    void aPodWithAnotherClustersKubeconfigRegistersNothingThere() {
        ControllerProcess elsewhere = cluster.launchController(
                        Map.of("KUBERNETES_SERVICE_HOST", "127.96.0.1"),
                        "--scalers=vertical",
                        "--namespace=default",
                        "--external-host=")
                .awaitReady();

        cluster.await(
                "it says what it needs",
                () -> assertThat(elsewhere
                                .get("/api/explain?kind=scaler&name=vertical")
                                .body())
                        .contains("runs outside the cluster", "--external-host"));
        assertThat(cluster.get("MutatingWebhookConfiguration", "trimtab").isMissingNode())
                .isTrue();
        elsewhere.kill();
    }

    private static int servePrometheus() {
        Credential own = cluster.sandbox()
                .plane()
                .trust()
                .cluster()
                .issue("CN=prometheus", List.of("prometheus.example"), Instant.now());
        return cluster.sandbox()
                .vertx()
                .createHttpServer(new HttpServerOptions()
                        .setSsl(true)
                        .setKeyCertOptions(new PemKeyCertOptions()
                                .setCertValue(Buffer.buffer(own.certificatePem()))
                                .setKeyValue(Buffer.buffer(own.keyPem()))))
                .requestHandler(request -> {
                    tenants.add(String.valueOf(request.getHeader("X-Scope-OrgID")));
                    request.response()
                            .end(
                                    "{\"status\": \"success\", \"data\": {\"result\": [{\"metric\": {}, \"values\": [[%s, \"%s\"]]}]}}"
                                            .formatted(
                                                    request.getParam("end"),
                                                    request.getParam("query").contains("orders") ? 4711 : 1));
                })
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    private static String scrape(String path, String token) throws IOException {
        URLConnection connection =
                URI.create(controller.address()).resolve(path).toURL().openConnection(Proxy.NO_PROXY);
        if (!token.isEmpty()) {
            connection.setRequestProperty("Authorization", "Bearer " + token);
        }
        try (InputStream page = connection.getInputStream()) {
            return new String(page.readAllBytes(), UTF_8);
        }
    }
}
