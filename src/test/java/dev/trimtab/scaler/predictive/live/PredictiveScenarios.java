package dev.trimtab.scaler.predictive.live;

import static dev.trimtab.scaler.predictive.IhpaManifests.CPU;
import static dev.trimtab.scaler.predictive.IhpaManifests.IHPA;
import static dev.trimtab.scaler.predictive.IhpaManifests.PROMETHEUS;
import static dev.trimtab.scaler.predictive.IhpaManifests.external;
import static dev.trimtab.scaler.predictive.IhpaManifests.fitted;
import static dev.trimtab.scaler.predictive.IhpaManifests.ihpa;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.kubelet.SandboxMachine;
import dev.trimtab.platform.serving.Credential;
import dev.trimtab.scaler.predictive.Backend;
import dev.trimtab.scaler.predictive.EmbeddedHistories;
import dev.trimtab.testing.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

/** A cluster for each test class: two replicas, Kubernetes' own HPA controller, and a namespace for each scenario. */
abstract class PredictiveScenarios {
    static final String HPA = "HorizontalPodAutoscaler";
    static final String API = "v1beta1.external.metrics.k8s.io";
    static final String TWIN = "ake.ihpa.forecasted_kubernetes_cpu_usage_total";
    static final String DATADOG =
            "{name: datadog, datadog: {apikey: inline-api-key, keysFrom: [{secretRef: {name: keys}}]}}";
    static final long DAY = 86_400;

    @AutoClose
    static TestCluster cluster;

    @AutoClose
    static Backend backend;

    static ControllerProcess controller;
    static ControllerProcess standby;
    static long rush;

    @BeforeAll
    static void start() {
        backend = new Backend();
        rush = Instant.now().plus(Duration.ofMinutes(15)).getEpochSecond();
        backend.serve("namespace=\"rush\"", PredictiveScenarios::cores);
        backend.serve("queue.depth", _ -> 1000);
        cluster = TestCluster.start(new SandboxOptions()
                .withAuditLog()
                .withControllerManagerFlags("--horizontal-pod-autoscaler-downscale-stabilization=1s"));
        cluster.sandbox().machines().add(SandboxMachine.named("big").withCapacity("64", "64Gi"));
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
        cluster.apply(
                EmbeddedHistories.endingNow(cluster.get(IHPA, "embedded/web"), 7 * 288, PredictiveScenarios::cores));
        controller = cluster.startController(flags());
        cluster.await(
                "a leader",
                () -> assertThat(controller.metric("trimtab_leader")).isEqualTo(1));
        cluster.await(
                "a CronJob for each metric",
                () -> assertThat(cluster.list("CronJob", "")).hasSize(7));
        // On a busy machine the API server reaches Trimtab late, and until then forecasts go through minReplicas.
        cluster.await(
                "the HPAs have their twins",
                () -> assertThat(List.of("rush", "p1", "p2", "custom", "embedded"))
                        .allSatisfy(namespace -> assertThat(cluster.get(HPA, namespace + "/ihpa-web")
                                        .at("/spec/metrics"))
                                .hasSize(2)));
        standby = cluster.launchController(Map.of(), flags());
    }

    static String[] flags() {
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

    static double cores(long second) {
        return Math.floorMod(second - rush, DAY) < 3600 ? 0.75 : 0.15;
    }

    static String metricPath(String namespace, String metric) {
        return "/apis/external.metrics.k8s.io/v1beta1/namespaces/" + namespace + "/" + metric;
    }

    static int direct(ControllerProcess replica, Credential certificate, String user, String path) {
        return FrontProxy.status(cluster, replica.httpsPort(), certificate, user, path);
    }
}
