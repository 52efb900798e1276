package dev.trimtab.core.coordination;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.cloud.ClusterApiCloud;
import dev.trimtab.lab.sandbox.demo.DailyLoad;
import dev.trimtab.lab.sandbox.demo.PrometheusStandIn;
import dev.trimtab.lab.sandbox.kubelet.SandboxMachine;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.testing.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The rules that span scalers, with all of them running beside Kubernetes' own HPA controller and scheduler. */
class TogetherIT {
    private static final String BOTH_ON_CPU = """
            ---
            apiVersion: %2$s
            kind: %3$s
            metadata: {name: %1$s, namespace: default}
            spec:
              scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %1$s}
              minReplicas: 2
              maxReplicas: 40
              metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]
            ---
            apiVersion: autoscaling.k8s.io/v1
            kind: VerticalPodAutoscaler
            metadata: {name: %1$s, namespace: default}
            spec:
              targetRef: {apiVersion: apps/v1, kind: Deployment, name: %1$s}
              updatePolicy: {updateMode: Recreate}
              resourcePolicy: {containerPolicies: [{containerName: "*", controlledResources: [cpu]}]}
            """;

    private static final String SHOP = """
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: shop, namespace: shop, annotations: {sandbox.trimtab.dev/total-cpu: 150m}}
            spec:
              replicas: 2
              selector: {matchLabels: {app: shop}}
              template:
                metadata: {labels: {app: shop}}
                spec:
                  nodeSelector: {node.cluster.x-k8s.io/pool: small}
                  containers: [{name: main, image: app, resources: {requests: {cpu: 200m}}}]
            ---
            apiVersion: ihpa.ake.cyberagent.co.jp/v1beta2
            kind: IntelligentHorizontalPodAutoscaler
            metadata: {name: shop, namespace: shop}
            spec:
              metricProvider: {name: prometheus}
              estimator: {gapMinutes: 1}
              template:
                spec:
                  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
                  minReplicas: 2
                  maxReplicas: 8
                  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]
            """;

    private static final List<String> CHASERS = List.of("built-in", "ours");
    private static final Set<Key> EVER_UNSCHEDULABLE = ConcurrentHashMap.newKeySet();

    @AutoClose
    static TestCluster cluster;

    static ClusterApiCloud cloud;

    @BeforeAll
    static void start() {
        cluster = TestCluster.start(new SandboxOptions().withAuditLog());
        cluster.sandbox().machines().add(SandboxMachine.named("big").withCapacity("64", "64Gi"));
        cloud = ClusterApiCloud.start(cluster.sandbox(), Duration.ofSeconds(1))
                .addGroup("MachineDeployment", "small", 1, 5, 1, "900m", "4Gi");
        cluster.await(
                "the first small node",
                () -> assertThat(cluster.list("Node", "")).hasSize(2));
        cluster.sandbox().cluster().pods().listen(change -> {
            if (change.latest().unschedulable()) {
                EVER_UNSCHEDULABLE.add(change.key());
            }
        });
        CHASERS.forEach(name -> cluster.apply(TestCluster.deployment(name, 8, "{requests: {cpu: 1}}", "total-cpu=4")));
        cluster.apply(BOTH_ON_CPU.formatted("built-in", "autoscaling/v2", "HorizontalPodAutoscaler")
                + BOTH_ON_CPU.formatted("ours", "trimtab.dev/v1alpha1", "HorizontalScaler"));
        cluster.createNamespace("shop");
        cluster.apply(SHOP);
        PrometheusStandIn history =
                new PrometheusStandIn(cluster.sandbox().vertx(), "shop", DailyLoad.withRushSoonAfter(Instant.now()));
        cluster.startController(
                "--metrics-interval=1s",
                "--recommender-interval=1s",
                "--updater-interval=2s",
                "--horizontal-pod-autoscaler-sync-period=2s",
                "--cloud-provider=clusterapi",
                "--scan-interval=1s",
                "--provision-ahead",
                "--prometheus-url=" + history.address());
    }

    /** From per-pod usage the request would be 587m, and the rollout would hand that to every pod. */
    @Test
    void aRolloutUnderBothScalersChangesNeitherSizeNorCount() {
        // A webhook that has only just started can miss the API server's deadline, which lets a pod in as it is.
        cluster.await(
                "the webhook answers",
                () -> assertThat(cluster.send(
                                        "POST", Kind.POD.path("default") + "?dryRun=All", ApiServer.JSON, copyOfAPod())
                                .at("/metadata/annotations")
                                .has("vpaObservedContainers"))
                        .isTrue());
        for (String name : CHASERS) {
            cluster.await(
                    name + " has a recommendation",
                    () -> assertThat(cluster.get("vpa", name)
                                    .at("/status/recommendation/containerRecommendations/0/target/cpu")
                                    .asText())
                            .isEqualTo("1"));
            cluster.patch("Deployment", name, "{spec: {template: {metadata: {labels: {release: next}}}}}");
        }
        for (String name : CHASERS) {
            cluster.await(
                    name + " has rolled out",
                    () -> assertThat(cluster.list("Pod", "default", "app=" + name))
                            .hasSize(8)
                            .allSatisfy(pod -> {
                                assertThat(Fields.labels(pod)).containsKey("release");
                                assertThat(Fields.annotations(pod))
                                        .as("the webhook saw it")
                                        .containsKey("vpaObservedContainers");
                                assertThat(pod.at("/spec/containers/0/resources/requests/cpu")
                                                .asText())
                                        .isEqualTo("1");
                            }));
        }
        cluster.stays(
                "eight replicas each",
                Duration.ofSeconds(5),
                () -> assertThat(CHASERS).extracting(cluster::replicas).containsOnly(8));
        assertThat(cluster.controllerWrites())
                .isNotEmpty()
                .noneMatch(write -> write.resource().equals("pods/eviction"));
    }

    @Test
    void aNodeIsOrderedBeforeAForecastRushAndNoPodWaitsForIt() {
        cluster.await(
                "a second small node",
                () -> assertThat(cluster.list("Node", "", "node.cluster.x-k8s.io/pool=small"))
                        .hasSize(2));
        assertThat(cluster.replicas("shop/shop"))
                .as("the replicas are not due yet")
                .isEqualTo(2);

        // The rush is minutes away. Looking further ahead brings its replicas now.
        cluster.patch("ihpa", "shop/shop", "{spec: {estimator: {gapMinutes: 10}}}");
        cluster.awaitReadyPods("shop", "app=shop", 8);
        assertThat(EVER_UNSCHEDULABLE).noneMatch(pod -> pod.namespace().equals("shop"));
        assertThat(cloud.replicas("MachineDeployment", "small")).isEqualTo(2);
    }

    private static JsonNode copyOfAPod() {
        ObjectNode pod = (ObjectNode)
                cluster.list("Pod", "default", "app=" + CHASERS.getFirst()).getFirst();
        pod.withObjectProperty("metadata").retain("labels", "ownerReferences").put("name", "probe");
        return pod;
    }
}
