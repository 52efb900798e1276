package dev.trimtab.predictive.live;

import static dev.trimtab.predictive.Manifests.CPU;
import static dev.trimtab.predictive.Manifests.IHPA;
import static dev.trimtab.predictive.Manifests.PROMETHEUS;
import static dev.trimtab.predictive.Manifests.external;
import static dev.trimtab.predictive.Manifests.fitted;
import static dev.trimtab.predictive.Manifests.ihpa;
import static dev.trimtab.sandbox.plane.Kube.condition;
import static dev.trimtab.sandbox.plane.Kube.holds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.actuation.Ownership;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.model.Key;
import dev.trimtab.predictive.Backend;
import dev.trimtab.predictive.live.objects.Kinds;
import dev.trimtab.sandbox.ControllerProcess;
import dev.trimtab.sandbox.SandboxOptions;
import dev.trimtab.sandbox.kubelet.Machine;
import dev.trimtab.sandbox.plane.AuditedWrite;
import dev.trimtab.sandbox.plane.Trust;
import dev.trimtab.sandbox.process.Bundle;
import dev.trimtab.sandbox.process.Child;
import dev.trimtab.sandbox.process.Programs;
import dev.trimtab.serving.Credential;
import dev.trimtab.testing.TestCluster;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One controller and Kubernetes' own HPA controller, with a namespace for each scenario. The last tests change the whole cluster. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PredictiveIT {
    private static final String HPA = "HorizontalPodAutoscaler";
    private static final String API = "v1beta1.external.metrics.k8s.io";
    private static final String TWIN = "ake.ihpa.forecasted_kubernetes_cpu_usage_total";
    private static final String DATADOG =
            "{name: datadog, datadog: {apikey: inline-api-key, keysFrom: [{secretRef: {name: keys}}]}}";
    private static final long DAY = 86_400;

    @AutoClose
    static TestCluster cluster;

    @AutoClose
    static final Backend backend = new Backend();

    static ControllerProcess controller;
    static ControllerProcess standby;
static long rush;

    @BeforeAll
    static void start() {
        rush = Instant.now().plus(Duration.ofMinutes(15)).getEpochSecond();
        backend.serve("namespace=\"rush\"", PredictiveIT::cores);
        backend.serve("queue.depth", _ -> 1000);
        cluster = TestCluster.start(new SandboxOptions()
                .withAuditLog()
                .withControllerManagerFlags("--horizontal-pod-autoscaler-downscale-stabilization=1s"));
        cluster.sandbox().machines().add(Machine.named("big").withCapacity("64", "64Gi"));
        List.of("rush", "p1", "p2", "custom", "taken", "embedded").forEach(cluster::createNamespace);
        cluster.apply(TestCluster.deployment("rush/web", 2, "{requests: {cpu: 200m}}", "total-cpu=150m")
                + TestCluster.deployment("p1/web", 10, "{}")
                + TestCluster.deployment("p2/web", 4, "{requests: {cpu: 1}}", "total-cpu=4")
                + TestCluster.deployment("custom/web", 1, "{requests: {cpu: 200m}}", "total-cpu=10m")
                + TestCluster.deployment("embedded/web", 2, "{requests: {cpu: 200m}}", "total-cpu=150m")
                + """
                ---
                {apiVersion: v1, kind: Secret, metadata: {namespace: p1, name: keys}, stringData: {APPKey: secret-app-key}}
                ---
                {apiVersion: v1, kind: ServiceAccount, metadata: {namespace: rush, name: reader}}
                ---
                apiVersion: autoscaling/v2
                kind: HorizontalPodAutoscaler
                metadata: {namespace: taken, name: ihpa-web}
                spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: other}, maxReplicas: 3}
                """);
        cluster.kubectl(
                "apply",
                "-f",
                cluster.sandbox()
                        .workspace()
                        .write(
                                "ihpas.yaml",
                                ihpa("rush", PROMETHEUS, 2, 10, CPU)
                                        + ihpa(
                                                "p1",
                                                DATADOG,
                                                2,
                                                20,
                                                external("queue.depth", "{matchLabels: {queue: jobs}}"))
                                        + ihpa("p2", PROMETHEUS, 1, 10, CPU)
                                        + ihpa(
                                                "custom",
                                                PROMETHEUS,
                                                1,
                                                10,
                                                fitted(
                                                        CPU,
                                                        "{image: 'fitter:1', executeOn: 0, env: [{name: A, value: b}]}"))
                                        + ihpa(
                                                "taken",
                                                PROMETHEUS,
                                                1,
                                                10,
                                                fitted(CPU, "{image: 'fitter:1'}"),
                                                external("mysql.rows", null))
                                        + ihpa("embedded", "{name: embedded}", 2, 10, CPU)
                                        + ihpa("default", "{name: nonesuch}", 1, 10, CPU))
                        .toString());
        storeEmbeddedHistory();
        controller = cluster.startController(flags());
cluster.await("a leader", () -> assertThat(controller.metric("trimtab_leader")).isEqualTo(1));
standby = cluster.launchController(Map.of(), flags()); }

    @Test
    @Order(1)
    void kubernetesAddsReplicasBeforeTheRush() {
        cluster.await(
                "the forecast scales",
                () -> assertThat(cluster.replicas("rush/web")).isEqualTo(8));

        JsonNode hpa = cluster.get(HPA, "rush/ihpa-web");
        assertThat(hpa.at("/spec/minReplicas").asInt()).isEqualTo(2);
        assertThat(hpa.at("/spec/metrics/1/external/metric/name").asText()).isEqualTo(TWIN);
        assertThat(hpa.at("/spec/metrics/1/external/target/averageValue").asText())
                .isEqualTo("100M");
        JsonNode status = cluster.get(IHPA, "rush/web").path("status");
        assertThat(status.path("route").asText()).isEqualTo("ExternalMetrics");
        assertThat(status.path("forecastReplicas").asInt()).isEqualTo(8);
        assertThat(status.at("/metrics/0/training/recentError").asText()).endsWith("%");
        assertThat(cluster.get("ConfigMap", "rush/ihpa-web-cpu")
                        .at("/data/kubernetes.cpu.usage.total")
                        .asText())
                .startsWith("timestamp,yhat");
        assertThat(controller.metric("trimtab_forecast_replicas", "namespace=\"rush\""))
                .isEqualTo(8);
    }

    @Test
    @Order(2)
    void p2_aForecastThatIsNotThereYetBlocksNeitherDirection() {
        cluster.await(
                "the measured metric scales out",
                () -> assertThat(cluster.replicas("p2/web")).isEqualTo(8));
        cluster.simulate("Deployment", "p2/web", "total-cpu=1");
        cluster.await("and in", () -> assertThat(cluster.replicas("p2/web")).isEqualTo(2));

        JsonNode ihpa = cluster.get(IHPA, "p2/web");
        assertThat(condition(ihpa, "ForecastReady").path("reason").asText()).isEqualTo("NotEnoughHistory");
        assertThat(ihpa.at("/status/metrics/0/training/missingHistory").asText())
                .isEqualTo("24h0m0s");
    }

    @Test
    @Order(3)
    void aJobFromTheCronJobTrainsAtOnceAndRunsNoPod() {
        backend.serve("namespace=\"p2\"", _ -> 2.4);
        cluster.kubectl("create", "job", "now", "--from=cronjob/ihpa-web-cpu", "-n", "p2");

        cluster.await(
                "a forecast",
                () -> assertThat(cluster.get(IHPA, "p2/web")
                                .at("/status/forecastReplicas")
                                .asInt())
                        .isEqualTo(5));
        cluster.await(
                "the Job ends",
                () -> assertThat(holds(cluster.get("Job", "p2/now"), "Complete"))
                        .isTrue());
        assertThat(cluster.list("Pod", "p2", "job-name=now")).isEmpty();
    }

    @Test
    @Order(4)
    void p1_noDataIsNeverReadAsZero() {
        cluster.await(
                "the HPA reads the queue",
                () -> assertThat(cluster.get(HPA, "p1/ihpa-web")
                                .at("/status/currentMetrics/0/external/current/averageValue")
                                .asText())
                        .isEqualTo("100"));
        Map<String, Function<Backend.Call, Backend.Response>> faults = new LinkedHashMap<>();
        faults.put("no current value", Backend::noSeries);
        faults.put("429", _ -> new Backend.Response(429, Map.of("X-RateLimit-Reset", "2"), "{}"));
        faults.put("has no current value", call -> Backend.series(call, _ -> Double.NaN));
        faults.forEach((cause, fault) -> {
            backend.answer("queue.depth", fault);
            cluster.await(
                    "a condition",
                    () -> assertThat(condition(cluster.get(IHPA, "p1/web"), "MetricsAvailable")
                                    .path("message")
                                    .asText())
                            .contains(cause));
            assertThat(cluster.api()
                            .get(metricPath("p1", "queue.depth") + "?labelSelector=queue%3Djobs")
                            .code())
                    .isEqualTo(503);
            cluster.stays(
                    "10 replicas",
                    Duration.ofSeconds(3),
                    () -> assertThat(cluster.replicas("p1/web")).isEqualTo(10));
        });

        backend.serve("queue.depth", _ -> 0);
        cluster.kubectl("create", "job", "now", "--from=cronjob/ihpa-web-queue-depth", "-n", "p1");
        cluster.await(
                "a real 0 shrinks it",
                () -> assertThat(cluster.replicas("p1/web")).isEqualTo(2));
    }

    @Test
    @Order(5)
    void datadogGetsTheForecastsAndNothingElseGetsItsKeys() {
        assertThat(backend.queries("queue.depth")).isNotEmpty().allSatisfy(call -> {
            assertThat(call.query()).startsWith("sum:queue.depth{kube_namespace:p1,queue:jobs}");
            assertThat(call.headers())
                    .containsEntry("dd-api-key", "inline-api-key")
                    .containsEntry("dd-application-key", "secret-app-key");
        });
        assertThat(backend.calls())
                .anyMatch(call -> call.body().contains("ake.ihpa.forecasted_queue_depth.upper")
                        && call.body().contains("kube_deployment:web"));
        assertThat(cluster.controllerWrites()).isNotEmpty();
        assertThat(cluster.controllerWrites()
                        + controller.log()
                        + backend.calls().stream().map(Backend.Call::parameters).toList())
                .doesNotContain("inline-api-key", "secret-app-key");
    }

    @Test
    @Order(6)
    void onlyThoseWhomRbacAllowsReadAMetric() {
        String path = metricPath("rush", TWIN);
        Child denied = cluster.sandbox()
                .workspace()
                .start(
                        "kubectl",
                        List.of(
                                Programs.ofThisMachine()
                                        .find(Bundle.CONTROL_PLANE, "kubectl")
                                        .toString(),
                                "--kubeconfig=" + cluster.sandbox().kubeconfigOf("rush", "reader"),
                                "get",
                                "--raw",
                                path),
                        Map.of());
        assertThat(denied.awaitExit(Duration.ofMinutes(1))).isNotZero();
        assertThat(denied.log()).contains("Forbidden");

        // The API server has refused that one itself. These come straight to our port.
        Trust trust = cluster.sandbox().plane().trust();
        Credential proxy =
                trust.frontProxy().issue("CN=" + Trust.FRONT_PROXY_CLIENT, List.of("localhost"), Instant.now());
        Credential impostor =
                trust.cluster().issue("CN=" + Trust.FRONT_PROXY_CLIENT, List.of("localhost"), Instant.now());
        String hpaController = "system:serviceaccount:kube-system:horizontal-pod-autoscaler";
        assertThat(direct(controller, proxy, hpaController, path)).isEqualTo(200);
        assertThat(direct(controller, proxy, "system:serviceaccount:rush:reader", path))
                .isEqualTo(403);
        assertThat(direct(controller, impostor, hpaController, path)).isEqualTo(401);
        assertThat(direct(controller, null, hpaController, path)).isEqualTo(401);
    }

    @Test
    @Order(7)
    void aFittingImageRunsWhereItIsAllowedAndItsRowsScale() {
        JsonNode cronJob = cluster.get("CronJob", "custom/ihpa-web-cpu").path("spec");
        assertThat(cronJob.path("suspend").asBoolean(true)).isFalse();
        assertThat(cronJob.path("schedule").asText()).endsWith(" 0 * * *");
        assertThat(cronJob.at("/jobTemplate/spec/template/spec/containers/0/image")
                        .asText())
                .isEqualTo("fitter:1");
        assertThat(cluster.get("CronJob", "taken/ihpa-web-cpu").toString())
                .contains("\"suspend\":true")
                .doesNotContain("fitter:1");
        assertThat(condition(cluster.get(IHPA, "taken/web"), "CustomFitting")
                        .path("message")
                        .asText())
                .contains("--custom-fitting-namespaces");

        String rows = ",ds,yhat,yhat_lower,yhat_upper,timestamp\\n0,x,450000000,1,500000000," + (rush - 60) + "\\n";
        cluster.kubectl(
                "--as=system:serviceaccount:custom:ihpa-web",
                "-n",
                "custom",
                "patch",
                "configmap",
                "ihpa-web-cpu",
                "-p",
                "{\"data\": {\"kubernetes.cpu.usage.total\": \"" + rows + "\"}}");
        cluster.await(
                "its rows scale",
                () -> assertThat(cluster.replicas("custom/web")).isEqualTo(5));
    }

    @Test
    @Order(8)
    void childrenFollowTheIhpaAndNothingElseIsTouched() {
        assertThat(cluster.get(HPA, "taken/ihpa-web")
                        .at("/spec/scaleTargetRef/name")
                        .asText())
                .isEqualTo("other");
        assertThat(condition(cluster.get(IHPA, "taken/web"), "Reconciled")
                        .path("reason")
                        .asText())
                .isEqualTo("NameTaken");
        assertThat(cluster.eventReasons(IHPA, "default/web")).contains("Unreadable");

        cluster.patch(IHPA, "taken/web", "{spec: {template: {spec: {metrics: [" + CPU + "]}}}}");
        cluster.patch(HPA, "rush/ihpa-web", "{spec: {maxReplicas: 99}}");
        cluster.delete("RoleBinding", "rush/ihpa-web");
        cluster.patch(
                "Deployment",
                "custom/web",
                "{spec: {template: {spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 400m}}}]}}}}");
        cluster.await("all is put right", () -> {
            assertThat(cluster.list("Estimator", "taken")).hasSize(1);
            assertThat(cluster.list("FittingJob", "taken")).hasSize(1);
            assertThat(cluster.get("Role", "taken/ihpa-web").at("/rules/0/resourceNames"))
                    .hasSize(1);
            assertThat(cluster.get(HPA, "rush/ihpa-web").at("/spec/maxReplicas").asInt())
                    .isEqualTo(10);
            assertThat(cluster.get("RoleBinding", "rush/ihpa-web").isMissingNode())
                    .isFalse();
            assertThat(cluster.get(HPA, "custom/ihpa-web")
                            .at("/spec/metrics/1/external/target/averageValue")
                            .asText())
                    .isEqualTo("200M");
        });
        assertThat(cluster.controllerWrites().stream()
                        .filter(write -> write.key().equals(new Key("p2", "ihpa-web"))))
                .extracting(AuditedWrite::verb)
                .containsOnly("create");
    }

    @Test
    @Order(9)
    void theEmbeddedProviderNeedsNoOtherSystem() {
        cluster.await(
                "its history scales",
                () -> assertThat(cluster.replicas("embedded/web")).isEqualTo(8));
        assertThat(controller.metric("trimtab_forecast_actual", "namespace=\"embedded\""))
                .isBetween(0.1, 0.3);
    }

    @Test
@Order(9)
void anEstimatorAndAFittingJobWorkWithoutAnIhpa() {
    backend.serve("orders{namespace=\"default\",shop=\"a\"}", _ -> 42);
    cluster.apply("""
            apiVersion: ihpa.ake.cyberagent.co.jp/v1beta2
            kind: FittingJob
            metadata: {namespace: default, name: alone}
            spec: {metric: {name: orders}, provider: {name: prometheus}, dataConfigMap: {name: rows}}
            ---
            apiVersion: ihpa.ake.cyberagent.co.jp/v1beta2
            kind: Estimator
            metadata: {namespace: default, name: alone}
            spec: {metricName: orders_soon, metricTags: [], baseMetricName: orders, baseMetricTags: ['shop:a'], provider: {name: prometheus}, dataConfigMap: {name: rows}}
            """);

    cluster.await("it is served", () -> assertThat(cluster.api().get(metricPath("default", "orders_soon")).body().at("/items/0/value").asText()).isEqualTo("42"));
    cluster.delete("Estimator", "default/alone");
}

@Test
@Order(10)
    void aStandbyServesAndALeaderThatStopsOutsideTheClusterLeavesNoDeadApi() {
        standby.awaitReady();
        Credential proxy = cluster.sandbox()
                .plane()
                .trust()
                .frontProxy()
                .issue("CN=" + Trust.FRONT_PROXY_CLIENT, List.of("localhost"), Instant.now());
        cluster.await(
                "the standby serves",
                () -> assertThat(direct(
                                standby,
                                proxy,
                                "system:serviceaccount:kube-system:horizontal-pod-autoscaler",
                                metricPath("p1", "queue.depth") + "?labelSelector=queue%3Djobs"))
                        .isEqualTo(200));
        String history = cluster.get("ConfigMap", "embedded/ihpa-web-cpu-history")
                .at("/binaryData/values")
                .asText();
        String uid = Fields.uid(cluster.get("APIService", API));

        controller.stop();
        controller = standby;
        assertThat(Fields.uid(cluster.get("APIService", API))).isNotEqualTo(uid);
        assertThat(cluster.get("ConfigMap", "embedded/ihpa-web-cpu-history")
                        .at("/binaryData/values")
                        .asText()
                        .length())
                .isGreaterThan(history.length());
        cluster.await(
                "the standby takes over",
                () -> assertThat(cluster.api()
                                .get(metricPath("rush", TWIN))
                                .body()
                                .at("/items/0/value")
                                .asText())
                        .matches("7\\d+[Mk]?"));
    }

    @Test
    @Order(11)
    void whereAnotherProgramHoldsTheApiForecastsRaiseMinReplicas() {
        cluster.sandbox().metrics().external();

        cluster.await("the floor", () -> {
            JsonNode hpa = cluster.get(HPA, "rush/ihpa-web");
            assertThat(hpa.at("/spec/minReplicas").asInt()).isEqualTo(8);
            assertThat(hpa.at("/spec/metrics")).hasSize(1);
            assertThat(Fields.annotations(hpa)).containsEntry("trimtab.dev/declared-min-replicas", "2");
            assertThat(cluster.get(IHPA, "rush/web").at("/status/route").asText())
                    .isEqualTo("MinReplicas");
        });
        backend.serve("namespace=\"rush\"", _ -> 0.15);
        cluster.kubectl("create", "job", "now", "--from=cronjob/ihpa-web-cpu", "-n", "rush");
        cluster.await(
                "it comes down again",
                () -> assertThat(cluster.replicas("rush/web")).isEqualTo(2));
        assertThat(cluster.get("APIService", API).at("/spec/service/name").asText())
                .doesNotStartWith("trimtab");
    }

    @Test
    @Order(12)
    void onTheOriginalsCrdsAnAnnotationHoldsTheStatus() {
        cluster.kubectl("patch", "crd", "estimators.ihpa.ake.cyberagent.co.jp", "--type=json", "-p", """
                [{"op": "remove", "path": "/spec/versions/0/subresources"},
                 {"op": "replace", "path": "/spec/versions/0/schema/openAPIV3Schema/properties/status", "value": {"type": "object"}}]""");
        cluster.delete("APIService", API);
        cluster.createNamespace("old");
        backend.serve("namespace=\"old\"", _ -> 3);
        cluster.apply(ihpa("old", PROMETHEUS, 1, 10, CPU));

        cluster.await(
                "it is served",
                () -> assertThat(cluster.api()
                                .get(metricPath("old", TWIN))
                                .body()
                                .at("/items/0/value")
                                .asText())
                        .isEqualTo("3G"));
        assertThat(Fields.annotations(cluster.get("Estimator", "old/ihpa-web-cpu")))
                .containsKey("trimtab.dev/status");
    }

    @Test
    @Order(13)
    void theApiGoesWithTheLastIhpa() {
        cluster.list(IHPA, "")
                .forEach(ihpa -> cluster.delete(IHPA, Fields.key(ihpa).toString()));

        cluster.await(
                "no APIService",
                () -> assertThat(cluster.get("APIService", API).isMissingNode()).isTrue());
        cluster.await("no series", () -> assertThat(controller.metrics()).doesNotContain("trimtab_forecast_value{"));
    }

    private static String[] flags() {
        return new String[] {
            "--scalers=predictive",
            "--leader-elect-lease-duration=2m",
            "--leader-elect-renew-deadline=90s",
            "--forecast-interval=1s",
            "--metrics-interval=1s",
            "--custom-fitting-namespaces=custom",
            "--prometheus-url=" + backend.address(),
            "--datadog-url=" + backend.address()
        };
    }

    private static double cores(long second) {
        return Math.floorMod(second - rush, DAY) < 3600 ? 0.75 : 0.15;
    }

    private static String metricPath(String namespace, String metric) {
        return "/apis/external.metrics.k8s.io/v1beta1/namespaces/" + namespace + "/" + metric;
    }

    /** What a week of recording would have left. */
    private static void storeEmbeddedHistory() {
        int steps = 7 * 288;
        long start = (Instant.now().getEpochSecond() / 300 - steps) * 300;
        ByteBuffer values = ByteBuffer.allocate(steps * Float.BYTES);
        IntStream.range(0, steps).forEach(i -> values.putFloat((float) cores(start + 300L * i)));
        ObjectNode configMap = Kind.CONFIG_MAP.blank(new Key("embedded", "ihpa-web-cpu-history"));
        JsonNode owner = cluster.get(IHPA, "embedded/web");
        Ownership.claim(configMap, Kinds.IHPA.ref(Fields.key(owner), Fields.uid(owner)));
        configMap
                .putObject("data")
                .put("format", "1")
                .put("start", Instant.ofEpochSecond(start).toString())
                .put("step", "5m");
        configMap.putObject("binaryData").put("values", Base64.getEncoder().encodeToString(values.array()));
        cluster.apply(configMap);
    }

    private static int direct(ControllerProcess replica, Credential certificate, String user, String path) {
        return FrontProxy.status(cluster, replica.httpsPort(), certificate, user, path);
    }
}
