package dev.trimtab.tools.manifests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.platform.actuation.RateLimit;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.crds.Crd;
import dev.trimtab.platform.crds.CrdInstaller;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.testing.TestCluster;
import dev.trimtab.testing.Tool;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Installs and removes with the real tools. The sandbox runs no container, so a process with the installed account's
 * token stands in for the pods.
 */
@Tag("native")
class RemovalIT {
    private static final String VPAS = "verticalpodautoscalers.autoscaling.k8s.io";
    private static final String CHECKPOINTS = "verticalpodautoscalercheckpoints.autoscaling.k8s.io";
    private static final String API_SERVICE = "v1beta1.external.metrics.k8s.io";
    private static final String OBJECTS = """
            ---
            {apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: web}, spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
            ---
            {apiVersion: trimtab.dev/v1alpha1, kind: HorizontalScaler, metadata: {name: api, labels: {team: a}}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: api}, maxReplicas: 3}}
            ---
            apiVersion: ihpa.ake.cyberagent.co.jp/v1beta2
            kind: IntelligentHorizontalPodAutoscaler
            metadata: {name: web}
            spec: {metricProvider: {name: embedded}, template: {spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3}}}
            """;

    @AutoClose
    static TestCluster cluster;

    static Tool kubectl;
    static JsonNode upstreamsCrd;

    @BeforeAll
    static void start() {
        cluster = TestCluster.start(new SandboxOptions().withoutCrds().withAuditLog());
        kubectl = Tool.kubectl().on(cluster.sandbox().kubeconfig());
        cluster.addNodes(1);
        cluster.apply(TestCluster.deployment("web", 1, "{requests: {cpu: 200m}}", "cpu=100m")
                + TestCluster.deployment("api", 1, "{requests: {cpu: 200m}}", "cpu=100m"));
        ObjectNode upstreams = new Crd(VPAS, Scaler.VERTICAL).definition();
        upstreams.withObject("/spec/versions/0/schema/openAPIV3Schema").put("description", "Somebody else's");
        kubectl.pipe(upstreams.toString(), "apply", "-f", "-").success();
        upstreamsCrd = cluster.get("crd", VPAS).path("spec");
    }

    @Test
    void kubectlLeavesUsersObjectsAndNothingOfOursThatCouldFail() {
        String manifests = Tool.trimtab().run("manifests").success();
        kubectl.pipe(manifests, "apply", "-f", "-").success();
        ControllerProcess controller = serve();

        kubectl.pipe(manifests, "delete", "-f", "-").success();

        assertRemoved(controller);
        assertThat(Tool.trimtab()
                        .on(cluster.sandbox().kubeconfig())
                        .run("cleanup")
                        .success())
                .contains("HorizontalScaler default/api", "--to-hpas");
        assertThat(Kube.condition(cluster.get("hs", "api"), "ScalingActive")
                        .path("reason")
                        .asText())
                .isEqualTo("NoController");

        Tool.trimtab()
                .on(cluster.sandbox().kubeconfig())
                .run("cleanup", "--to-hpas")
                .success();
        assertThat(cluster.get("hs", "api").isMissingNode()).isTrue();
        assertThat(cluster.get("hpa", "api").at("/spec/maxReplicas").asInt()).isEqualTo(3);
        assertThat(Fields.labels(cluster.get("hpa", "api"))).containsEntry("team", "a");
        cluster.delete("hpa", "api");
    }

    @Test
    void soDoesAToolThatPrunesAKustomization() {
        kubectl.run("apply", "-k", "deploy").success();
        ControllerProcess controller = serve();

        // Pruning by label, as a GitOps tool does, and of every kind that an installation could have brought.
        kubectl.run(
                        "delete",
                        "crd,clusterrole,clusterrolebinding,role,rolebinding,sa,svc,deploy,pdb",
                        "-A",
                        "-l",
                        "app.kubernetes.io/name=trimtab")
                .success();

        assertRemoved(controller);
    }

    @Test
    void helmInstallsBesideSomebodyElsesCrdAndCleansUpAfterItself() {
        Tool helm = Tool.helm().on(cluster.sandbox().kubeconfig()).with("--namespace=kube-system");
        helm.run("install", "any", "deploy/helm/trimtab").success();
        ControllerProcess controller = serve();

        CompletableFuture<Tool.Result> uninstall = CompletableFuture.supplyAsync(() -> helm.run("uninstall", "any"));
        cluster.await(
                "the hook's pod",
                () -> assertThat(cluster.readyPods("kube-system", "job-name=trimtab-cleanup"))
                        .hasSize(1));
        Tool.trimtab()
                .on(cluster.sandbox().kubeconfigOf("kube-system", "trimtab-cleanup"))
                .run("cleanup")
                .success();
        cluster.patchStatus(
                "Pod",
                Fields.key(cluster.readyPods("kube-system", "job-name=trimtab-cleanup")
                                .getFirst())
                        .toString(),
                "{status: {phase: Succeeded, conditions: []}}");
        uninstall.join().success();

        assertRemoved(controller);
        assertThat(cluster.get("hpa", "ihpa-web").at("/spec/metrics")).hasSize(1);
        assertThat(cluster.list("ClusterRole", ""))
                .noneMatch(role -> Fields.key(role).name().startsWith("trimtab"));
    }

    @Test
    void aScalerThatIsTurnedOffLeavesNoApiService() {
        kubectl.run("apply", "-k", "deploy").success();
        serve().kill();

        ControllerProcess narrower = cluster.startController("--scalers=horizontal", "--leader-elect=false");

        cluster.await(
                "it is withdrawn",
                () -> assertThat(cluster.get("APIService", API_SERVICE).isMissingNode())
                        .isTrue());
        kubectl.run("delete", "-k", "deploy").success();
        assertRemoved(narrower);
    }

    @Test
    void aCrdOfOursIsKeptCurrentUntilSomebodyAppliesTheirOwnOverIt() {
        runInstaller();
        cluster.annotate("crd", CHECKPOINTS, "trimtab.dev/checksum", null);
        runInstaller();
        assertThat(Fields.annotations(cluster.get("crd", CHECKPOINTS))).containsKey("trimtab.dev/checksum");

        kubectl.run("patch", "crd", CHECKPOINTS, "--type=json", "-p", """
                [{"op": "add", "path": "/spec/versions/0/schema/openAPIV3Schema/description", "value": "Theirs"},
                 {"op": "remove", "path": "/metadata/annotations/trimtab.dev~1checksum"}]""").success();
        runInstaller();

        assertThat(cluster.get("crd", CHECKPOINTS)
                        .at("/spec/versions/0/schema/openAPIV3Schema/description")
                        .asText())
                .isEqualTo("Theirs");
    }

    private static void runInstaller() {
        Writes writes = new Writes(cluster.api(), Authority.ALWAYS, new RateLimit(50, 100));
        new CrdInstaller(
                        new Cluster(cluster.api()),
                        writes,
                        new Journal(Set.of()),
                        Scaler.VERTICAL::equals,
                        InstantSource.system())
                .run();
    }

    private static ControllerProcess serve() {
        ControllerProcess controller = cluster.startController(
                "--kubeconfig=" + cluster.sandbox().kubeconfigOf("kube-system", "trimtab"),
                "--metrics-interval=1s",
                "--recommender-interval=1s");
        cluster.await("the CRDs", () -> cluster.apply(OBJECTS));
        cluster.await("everything that it registers and stores", () -> {
            assertThat(registered()).noneMatch(JsonNode::isMissingNode);
            assertThat(cluster.get("hpa", "ihpa-web").at("/spec/metrics")).hasSize(2);
            assertThat(cluster.list("VerticalPodAutoscalerCheckpoint", "default"))
                    .isNotEmpty();
        });
        assertThat(controller.log()).doesNotContain("forbidden");
        return controller;
    }

    /** The process is killed only afterwards, so all that goes is the garbage collector's doing. */
    private static void assertRemoved(ControllerProcess controller) {
        cluster.await("nothing of ours is left", () -> assertThat(registered()).allMatch(JsonNode::isMissingNode));
        controller.kill();
        assertThat(List.of(
                        cluster.get("vpa", "web"),
                        cluster.get("hs", "api"),
                        cluster.get("IntelligentHorizontalPodAutoscaler", "web"),
                        cluster.get("VerticalPodAutoscalerCheckpoint", "web-main")))
                .noneMatch(JsonNode::isMissingNode);
        assertThat(cluster.get("crd", VPAS).path("spec")).isEqualTo(upstreamsCrd);
    }

    private static List<JsonNode> registered() {
        return List.of(
                cluster.get("MutatingWebhookConfiguration", "trimtab"),
                cluster.get("APIService", API_SERVICE),
                cluster.get("Lease", "kube-system/trimtab"),
                cluster.get("Service", "kube-system/trimtab-external"));
    }
}
