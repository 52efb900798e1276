package dev.trimtab.scaler.predictive.live;

import static dev.trimtab.lab.sandbox.plane.Kube.condition;
import static dev.trimtab.lab.sandbox.plane.Kube.holds;
import static dev.trimtab.scaler.predictive.IhpaManifests.CPU;
import static dev.trimtab.scaler.predictive.IhpaManifests.IHPA;
import static dev.trimtab.scaler.predictive.IhpaManifests.ihpa;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.sandbox.plane.PlaneAuthorities;
import dev.trimtab.lab.sandbox.process.Bundle;
import dev.trimtab.lab.sandbox.process.ChildProcess;
import dev.trimtab.lab.sandbox.process.Programs;
import dev.trimtab.platform.serving.Credential;
import dev.trimtab.scaler.predictive.Backend;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("native")
class PredictiveIT extends PredictiveScenarios {
    @Test
    void kubernetesAddsReplicasBeforeTheRush() {
        cluster.await(
                "the forecast scales",
                () -> assertThat(cluster.replicas("rush/web")).isEqualTo(8));

        JsonNode hpa = cluster.get(HPA, "rush/ihpa-web");
        assertThat(hpa.at("/spec/minReplicas").asInt()).isEqualTo(2);
        assertThat(hpa.at("/spec/metrics/1/external/metric/name").asText()).isEqualTo(TWIN);
        assertThat(hpa.at("/spec/metrics/1/external/target/averageValue").asText())
                .isEqualTo("100M");
        cluster.await("it is reported and kept", () -> {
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
        });
    }

    @Test
    void anIhpaWithoutHistoryScalesAndTrainsOnDemand() {
        aForecastThatIsNotThereYetBlocksNeitherDirection();
        aJobFromTheCronJobTrainsAtOnceAndRunsNoPod();
    }

    private static void aForecastThatIsNotThereYetBlocksNeitherDirection() {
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

    private static void aJobFromTheCronJobTrainsAtOnceAndRunsNoPod() {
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
    void datadogIsReadThroughItsFaultsAndGetsTheForecasts() {
        noDataIsNeverReadAsZero();
        datadogGetsTheForecastsAndNothingElseGetsItsKeys();
    }

    private static void noDataIsNeverReadAsZero() {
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

    private static void datadogGetsTheForecastsAndNothingElseGetsItsKeys() {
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
    void onlyThoseWhomRbacAllowsReadAMetric() {
        String path = metricPath("rush", TWIN);
        ChildProcess denied = cluster.sandbox()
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
        PlaneAuthorities trust = cluster.sandbox().plane().trust();
        Credential proxy = trust.frontProxy()
                .issue("CN=" + PlaneAuthorities.FRONT_PROXY_CLIENT, List.of("localhost"), Instant.now());
        Credential impostor =
                trust.cluster().issue("CN=" + PlaneAuthorities.FRONT_PROXY_CLIENT, List.of("localhost"), Instant.now());
        String hpaController = "system:serviceaccount:kube-system:horizontal-pod-autoscaler";
        assertThat(direct(controller, proxy, hpaController, path)).isEqualTo(200);
        assertThat(direct(controller, proxy, "system:serviceaccount:rush:reader", path))
                .isEqualTo(403);
        assertThat(direct(controller, impostor, hpaController, path)).isEqualTo(401);
        assertThat(direct(controller, null, hpaController, path)).isEqualTo(401);
    }

    @Test
    void theChildrenDoWhatTheIhpaSaysAndFollowItsChanges() {
        aFittingImageRunsWhereItIsAllowedAndItsRowsScale();
        childrenFollowTheIhpaAndNothingElseIsTouched();
    }

    private static void aFittingImageRunsWhereItIsAllowedAndItsRowsScale() {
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

    private static void childrenFollowTheIhpaAndNothingElseIsTouched() {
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
                        .filter(write -> write.key().equals(new Key("p2", "ihpa-web"))
                                && !write.verb().equals("create")))
                .as("no change but the adding of a twin, where the HPA was made before the API had answered")
                .hasSizeLessThanOrEqualTo(1)
                .allSatisfy(
                        write -> assertThat(write.body().at("/spec/metrics/1").toString())
                                .contains(TWIN));
    }

    @Test
    void theEmbeddedProviderNeedsNoOtherSystem() {
        cluster.await(
                "its history scales",
                () -> assertThat(cluster.replicas("embedded/web")).isEqualTo(8));
        assertThat(controller.metric("trimtab_forecast_actual", "namespace=\"embedded\""))
                .isBetween(0.1, 0.3);
    }

    @Test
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

        cluster.await(
                "it is served",
                () -> assertThat(cluster.api()
                                .get(metricPath("default", "orders_soon"))
                                .body()
                                .at("/items/0/value")
                                .asText())
                        .isEqualTo("42"));
        cluster.delete("Estimator", "default/alone");
    }
}
