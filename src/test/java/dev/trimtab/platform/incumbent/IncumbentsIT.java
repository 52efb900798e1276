package dev.trimtab.platform.incumbent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.testing.TestCluster;
import dev.trimtab.testing.Tool;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One controller, with the shipped rights and no flag about others, beside stand-ins for upstream's installations. */
@Tag("native")
class IncumbentsIT {
    @AutoClose
    static TestCluster cluster;

    static ControllerProcess controller;

    @BeforeAll
    static void start() {
        cluster = TestCluster.start(new SandboxOptions().withAuditLog());
        cluster.addNodes(3);
        Tool.kubectl()
                .on(cluster.sandbox().kubeconfig())
                .pipe(Tool.trimtab().run("manifests").success(), "apply", "-f", "-")
                .success();
        cluster.delete("Deployment", "kube-system/trimtab");
        controller = cluster.startController(
                "--kubeconfig=" + cluster.sandbox().kubeconfigOf("kube-system", "trimtab"),
                "--own-hpas",
                "--metrics-interval=1s",
                "--horizontal-pod-autoscaler-sync-period=2s",
                "--recommender-interval=1s",
                "--updater-interval=1s");
    }

    @Test
    void vpaInItsOwnNamespaceIsFoundAndNamedByCheckToo() {
        install(
                "vpa",
                "r.example/autoscaling/vpa-updater:1.7.1",
                "{apiGroups: [autoscaling.k8s.io], resources: [verticalpodautoscalers], verbs: [list]}");

        awaitStandingDown("vertical", "VPA updater is still running in Pod vpa/upstream-");
        assertThat(Tool.trimtab()
                        .on(cluster.sandbox().kubeconfig())
                        .run("check")
                        .out())
                .containsPattern("VPA updater is still running in Pod vpa/upstream-.* The vertical scaler stands down");

        cluster.patch("Deployment", "vpa/upstream", "{spec: {replicas: 0}}");
        awaitActing("vertical");
    }

    @Test
    void aTenantsLookAlikeStopsNothing() {
        install("tenant", "vpa-updater", "{apiGroups: [''], resources: [namespaces], verbs: [get]}");
        cluster.apply(
                "{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {namespace: tenant, name: vpa-admission-controller}, spec: {holderIdentity: me, leaseDurationSeconds: 60, renewTime: '2999-01-01T00:00:00.000000Z'}}");
        cluster.awaitReadyPods("tenant", "app=upstream", 1);

        cluster.stays(
                "the vertical scaler acts",
                Duration.ofSeconds(4),
                () -> assertThat(standingDown("vertical")).isZero());
    }

    @Test
    void intelligentHpaKeepsItsObjectsUntilItHasStopped() {
        install(
                "ihpa-system",
                "cyberagentoss/intelligent-hpa-controller",
                "{apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [create]}");
        awaitStandingDown("predictive", "Intelligent HPA is still running in Pod ihpa-system/");
        cluster.apply(
                "{apiVersion: ihpa.ake.cyberagent.co.jp/v1beta2, kind: IntelligentHorizontalPodAutoscaler, metadata: {name: shop}, spec: {metricProvider: {name: embedded}, template: {spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}, maxReplicas: 3}}}}");
        cluster.stays(
                "no HPA",
                Duration.ofSeconds(3),
                () -> assertThat(cluster.get("hpa", "ihpa-shop").isMissingNode())
                        .isTrue());

        cluster.delete("Deployment", "ihpa-system/upstream");
        cluster.await(
                "the HPA",
                () -> assertThat(cluster.get("hpa", "ihpa-shop").isMissingNode())
                        .isFalse());
    }

    @Test
    void aResizePolicyLeavesAContainerToItsNanny() {
        cluster.apply(
                TestCluster.deployment("addon", 1, "{}")
                                .replace(
                                        "containers: [",
                                        "containers: [{name: nanny, image: addon-resizer, command: [/pod_nanny, --deployment=addon, --container, main]}, ")
                        + "---\n{apiVersion: trimtab.dev/v1alpha1, kind: ResizePolicy, metadata: {name: addon}, spec: {targetRef: {kind: Deployment, name: addon}, container: main, base: {cpu: 80m}}}");
        cluster.await(
                "it stands down",
                () -> assertThat(Kube.condition(cluster.get("ResizePolicy", "addon"), "Active")
                                .path("message")
                                .asText())
                        .contains("a nanny in Deployment default/addon"));
        assertThat(cluster.get("Deployment", "addon").at("/metadata/generation").asInt())
                .isOne();

        cluster.apply(TestCluster.deployment("addon", 1, "{}"));
        cluster.await(
                "it takes over",
                () -> assertThat(cluster.get("Deployment", "addon")
                                .at("/spec/template/spec/containers/0/resources/requests/cpu")
                                .asText())
                        .isEqualTo("80m"));
    }

    @Test
    void hpasAreLeftToKubernetesControllerUntilThatIsOff() {
        cluster.apply(
                TestCluster.deployment("web", 1, "{requests: {cpu: 200m}}", "total-cpu=100m")
                        + "---\n{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 4}}");
        awaitStandingDown("horizontal", "kube-controller-manager wrote the status of HorizontalPodAutoscaler");
        cluster.simulate("Deployment", "web", "total-cpu=300m");
        cluster.await(
                "Kubernetes scales it",
                () -> assertThat(cluster.replicas("web")).isEqualTo(2));
        assertThat(cluster.sandbox().plane().writes())
                .noneMatch(write ->
                        write.user().endsWith(":trimtab") && write.resource().endsWith("/scale"));

        cluster.sandbox().plane().killControllerManager();
        try {
            cluster.simulate("Deployment", "web", "total-cpu=2");
            cluster.await(
                    "Trimtab scales it",
                    () -> assertThat(cluster.replicas("web")).isEqualTo(4));
        } finally {
            cluster.sandbox().plane().startControllerManager();
        }
        awaitStandingDown("horizontal", "kube-controller-manager");
    }

    @Test
    void aPodGetsASizeBeyondEveryNodeOnceAnotherAutoscalerIsSeenToAddNodes() {
        cluster.apply(
                TestCluster.deployment("db", 2, "{requests: {memory: 1Gi}}")
                        + "---\n{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: db}, spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: db}, recommenders: [{name: test}], updatePolicy: {updateMode: Recreate}}}");
        cluster.patchStatus(
                "vpa",
                "db",
                "{status: {recommendation: {containerRecommendations: [{containerName: main, target: {memory: 23Gi}, lowerBound: {memory: 23Gi}, upperBound: {memory: 23Gi}}]}}}");
        cluster.await("the largest node caps it", () -> assertThat(memoryOfDb()).containsExactly("16Gi", "16Gi"));

        install(
                "autoscaler",
                "r.example/autoscaling/cluster-autoscaler:v1.36.1",
                "{apiGroups: [''], resources: [nodes], verbs: [update]}");
        cluster.await(
                "one pod asks for a larger node",
                () -> assertThat(memoryOfDb()).containsExactlyInAnyOrder("16Gi", "23Gi"));
        cluster.stays(
                "the other goes on serving",
                Duration.ofSeconds(3),
                () -> assertThat(cluster.readyPods("default", "app=db")).hasSize(1));
        cluster.delete("Deployment", "db");
    }

    /** As a chart does: a Deployment, an account with a right in the whole cluster, and a RoleBinding beside them. */
    private static void install(String namespace, String image, String rule) {
        cluster.createNamespace(namespace);
        cluster.apply("""
                {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: %1$s}, rules: [%2$s]}
                ---
                {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: %1$s}, roleRef: {kind: ClusterRole, name: %1$s}, subjects: [{kind: ServiceAccount, namespace: %1$s, name: default}]}
                ---
                {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {namespace: %1$s, name: admin}, roleRef: {kind: ClusterRole, name: admin}, subjects: [{kind: ServiceAccount, namespace: %1$s, name: default}]}
                """.formatted(namespace, rule)
                + TestCluster.deployment(namespace + "/upstream", 1, "{}")
                        .replace("image: app", "image: '" + image + "'"));
    }

    private static List<String> memoryOfDb() {
        return cluster.list("Pod", "default", "app=db").stream()
                .map(pod ->
                        pod.at("/spec/containers/0/resources/requests/memory").asText())
                .toList();
    }

    private static void awaitStandingDown(String scaler, String whom) {
        cluster.await(scaler + " stands down", () -> {
            assertThat(controller.get("/api/explain?kind=scaler&name=" + scaler).body())
                    .contains("StandingDown", whom);
            assertThat(standingDown(scaler)).isOne();
        });
    }

    private static void awaitActing(String scaler) {
        cluster.await(scaler + " acts", () -> assertThat(standingDown(scaler)).isZero());
    }

    private static double standingDown(String scaler) {
        return controller.metric("trimtab_standing_down", "scaler=\"" + scaler + "\"");
    }
}
