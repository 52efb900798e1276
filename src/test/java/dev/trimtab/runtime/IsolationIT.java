package dev.trimtab.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.TrimtabProgram;
import dev.trimtab.lab.sandbox.plane.Account;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.lab.sandbox.process.ChildProcess;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.prometheus.Trust;
import dev.trimtab.platform.serving.Credential;
import dev.trimtab.scaler.predictive.Backend;
import dev.trimtab.scaler.predictive.IhpaManifests;
import dev.trimtab.testing.TestCluster;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One controller in a heap of 160 MiB, beside objects and answers that are far too large or too slow. */
@Tag("native")
class IsolationIT {
    @AutoClose
    static TestCluster cluster;

    @AutoClose
    static final Backend backend = new Backend();

    static final CompletableFuture<Backend.Response> NEVER = new CompletableFuture<>();
    static ControllerProcess controller;

    @BeforeAll
    static void start() {
        cluster = TestCluster.start(new SandboxOptions().withoutHpaController());
        cluster.addNodes(1);
        List.of("noisy", "quiet").forEach(cluster::createNamespace);
        storeAnAuthorityWithAnotherKey();
        IntStream.range(0, 8)
                .forEach(number -> addIhpa(
                        "large-" + number,
                        IhpaManifests.fitted(IhpaManifests.CPU, "{affinity: {a: " + "x".repeat(721 << 10) + "}}")));
        addIhpa(
                "deep",
                IhpaManifests.fitted(
                        IhpaManifests.CPU, "{affinity: " + "{a: ".repeat(200) + "1" + "}".repeat(200) + "}"));
        controller = started(
                cluster,
                160,
                "--prometheus-url=" + backend.address(),
                "--forecast-interval=1s",
                "--metrics-interval=1s",
                "--scalers=horizontal,vertical,predictive");
    }

    @AfterAll
    static void release() {
        NEVER.cancel(true);
    }

    @Test
    void aKeyThatDoesNotMatchItsCertificateIsReplacedWithAWarning() {
        cluster.await(
                "a Warning",
                () -> assertThat(cluster.eventReasons("Secret", "kube-system/trimtab-ca"))
                        .contains("CaReplaced"));

        cluster.apply(
                TestCluster.deployment("quiet/sized", 0, "{}")
                        + "---\n{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {namespace: quiet, name: sized}, spec: {targetRef: {kind: Deployment, name: sized}}}");
        cluster.await(
                "the webhook answers",
                () -> assertThatThrownBy(() -> cluster.patch(
                                "VerticalPodAutoscaler",
                                "quiet/sized",
                                "{spec: {resourcePolicy: {containerPolicies: [{containerName: a" + System.nanoTime()
                                        + ", minAllowed: {cpu: 2}, maxAllowed: {cpu: 1}}]}}}"))
                        .hasMessageContaining("denied the request"));
    }

    @Test
    void aReviewMayHave7MiB() throws Exception {
        try (HttpClient client =
                HttpClient.newBuilder().sslContext(Trust.INSECURE.context()).build()) {
            for (int excess : List.of(0, 1)) {
                HttpRequest review = HttpRequest.newBuilder(
                                URI.create("https://localhost:" + controller.httpsPort() + "/admission"))
                        .header("Content-Type", ApiServer.JSON)
                        .timeout(Duration.ofMinutes(1))
                        .POST(HttpRequest.BodyPublishers.ofString(
                                Strings.padEnd("{\"request\": {}}", (7 << 20) + excess, ' ')))
                        .build();

                assertThat(client.send(review, HttpResponse.BodyHandlers.discarding())
                                .statusCode())
                        .isEqualTo(excess == 0 ? 200 : 413);
            }
        }
    }

    @Test
    void anObjectPastALimitIsRefusedByNameOrByItsSchema() {
        cluster.await("Warnings", () -> {
            assertThat(cluster.events(IhpaManifests.IHPA, "noisy/large-7").toString())
                    .contains("the limit for one object is 256 KiB");
            assertThat(cluster.events(IhpaManifests.IHPA, "noisy/deep").toString())
                    .contains("more than 64 levels");
        });
        addIhpa("long", IhpaManifests.fitted(IhpaManifests.CPU, "{customConfig: " + "x".repeat(65_536) + "}"));
        assertThatThrownBy(() -> addIhpa(
                        "long", IhpaManifests.fitted(IhpaManifests.CPU, "{customConfig: " + "x".repeat(65_537) + "}")))
                .hasMessageContaining("customConfig", "65536");
    }

    @Test
    void hangingAndHugeAnswersStopNoOtherNamespace() {
        String series = "{\"metric\": {\"a\": \"" + "x".repeat(256 << 10) + "\"}, \"values\": []}";
        Backend.Response huge = Backend.ok(
                "{\"status\": \"success\", \"data\": {\"result\": " + Collections.nCopies(120, series) + "}}");
        backend.answer(
                "huge", call -> call.parameters().get("step").equals("300") ? huge : Backend.series(call, _ -> 1));
        backend.answer(
                "hangs",
                call -> call.parameters().get("step").equals("300") ? NEVER.join() : Backend.series(call, _ -> 1));
        for (String metric : List.of("huge", "hangs")) {
            IntStream.range(0, 6)
                    .forEach(number -> addIhpa(metric + "-" + number, IhpaManifests.external(metric, null)));
            cluster.await(
                    "six histories are asked for",
                    () -> assertThat(backend.queries(metric))
                            .filteredOn(call -> call.parameters().get("step").equals("300"))
                            .hasSizeGreaterThanOrEqualTo(6));
        }
        backend.serve("jobs", _ -> 300);
        cluster.apply(TestCluster.deployment("quiet/web", 1, "{}")
                + IhpaManifests.ihpa("quiet", IhpaManifests.PROMETHEUS, 1, 9, IhpaManifests.external("jobs", null)));

        cluster.await(
                "a forecast",
                () -> assertThat(cluster.get(IhpaManifests.IHPA, "quiet/web")
                                .at("/status/forecastReplicas")
                                .asInt())
                        .isEqualTo(3));

        backend.answer("jobs", _ -> NEVER.join());
        cluster.await(
                "its reading expires",
                () -> assertThat(Kube.condition(cluster.get(IhpaManifests.IHPA, "quiet/web"), "MetricsAvailable")
                                .path("status")
                                .asText())
                        .isEqualTo("False"));
        assertThat(controller.get("/q/health/live").status()).isEqualTo(200);
    }

    @Test
    void kubectlShowsAScalersMetricsAndWhoWroteTheReplicas() {
        cluster.apply(TestCluster.deployment("default/web", 1, "{requests: {cpu: 200m}}", "total-cpu=200m")
                + """
            ---
            apiVersion: trimtab.dev/v1alpha1
            kind: HorizontalScaler
            metadata: {namespace: default, name: web}
            spec:
              scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
              maxReplicas: 2
              metrics: [%s, %s]
            """.formatted(IhpaManifests.CPU, IhpaManifests.external("absent", null)));

        cluster.await(
                "it scales", () -> assertThat(cluster.replicas("default/web")).isEqualTo(2));

        assertThat(cluster.get("Deployment", "default/web")
                        .at("/metadata/managedFields")
                        .findValuesAsText("manager"))
                .contains("trimtab")
                .doesNotContain("fabric8-kubernetes-client");
        cluster.await(
                "its columns",
                () -> assertThat(cluster.kubectl("get", "hs", "-n", "default"))
                        .containsPattern("NAME +.*METRICS +MIN\\w* +MAX\\w* +REPLICAS")
                        .contains("%/50%", "absent"));
    }

    /** Nodes are the operator's, and have no limit. */
    @Test
    void whenMemoryRunsOutTheProcessEnds() {
        try (TestCluster own = TestCluster.start()) {
            ChildProcess small = started(own, 64, "--scalers=vertical").process();

            for (int number = 0; number < 1_000 && small.alive(); number++) {
                ObjectNode node = Kind.NODE.blank(Key.clusterWide("large-" + number));
                node.withObject("/metadata/annotations").put("text", number + "\u20ac" + "x".repeat(250_000));
                own.apply(node);
            }

            assertThat(small.awaitExit(Duration.ofMinutes(1))).isNotZero();
            assertThat(small.log()).contains("OutOfMemoryError");
        }
    }

    private static ControllerProcess started(TestCluster cluster, int heap, String... flags) {
        return new ControllerProcess(
                        cluster.sandbox().workspace(),
                        TrimtabProgram.withHeap(heap),
                        cluster.sandbox().plane().kubeconfig(Account.TRIMTAB),
                        Stream.concat(Stream.of("--leader-elect=false"), Stream.of(flags))
                                .toList(),
                        Map.of())
                .awaitReady();
    }

    private static void addIhpa(String name, String metric) {
        cluster.apply(IhpaManifests.ihpa("noisy", IhpaManifests.PROMETHEUS, 1, 9, metric)
                .replace("name: web", "name: " + name));
    }

    private static void storeAnAuthorityWithAnotherKey() {
        Supplier<Credential> authority = () -> Credential.authority("CN=trimtab", Instant.now(), Duration.ofDays(3650));
        ObjectNode secret = Kind.SECRET.blank(new Key("kube-system", "trimtab-ca"));
        secret.putObject("stringData")
                .put("ca-0.crt", authority.get().certificatePem())
                .put("ca-0.key", authority.get().keyPem());
        cluster.apply(secret);
    }
}
