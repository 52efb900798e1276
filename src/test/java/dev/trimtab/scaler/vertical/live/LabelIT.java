package dev.trimtab.scaler.vertical.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.testing.TestCluster;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The label {@code trimtab.dev/vertical}, under the shipped rights. */
class LabelIT {
    @AutoClose
    final TestCluster cluster = TestCluster.start(new SandboxOptions().withoutHpaController());

    @Test
    void aNamespacesLabelGivesEachWorkloadAVpaAndTakingItAwayRemovesOnlyOurs() {
        cluster.addNodes(1);
        cluster.createNamespace("shop");
        Stream.of("web", "own", "exempt", "odd")
                .forEach(name ->
                        cluster.apply(TestCluster.deployment("shop/" + name, 1, "{requests: {cpu: 10m}}", "cpu=100m")));
        cluster.apply(TestCluster.deployment("elsewhere", 1, "{}"));
        cluster.apply(vpa("mine", "own"));
        label("Deployment", "shop/exempt", "none");
        label("Deployment", "shop/odd", "sometimes");
        label("Namespace", "shop", "Off");
        cluster.apply(cluster.trimtab("manifests", "--scalers=vertical", "--rights-for=sizer")
                + "---\n{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: kube-system, name: sizer}}");
        ControllerProcess controller = cluster.startController(
                "--scalers=vertical",
                "--kubeconfig=" + cluster.sandbox().kubeconfigOf("kube-system", "sizer"),
                "--metrics-interval=1s",
                "--recommender-interval=1s");

        awaitModes(Map.of("mine", "Off", "web-deployment", "Off"));
        cluster.await("a recommendation, and a warning", () -> {
            assertThat(Kube.holds(
                            cluster.get("VerticalPodAutoscaler", "shop/web-deployment"), "RecommendationProvided"))
                    .isTrue();
            assertThat(cluster.eventReasons("Deployment", "shop/odd")).contains("LabelNotFollowed");
        });

        label("Deployment", "shop/web", "initial");
        cluster.apply(TestCluster.deployment("shop/later", 1, "{}"));
        awaitModes(Map.of("mine", "Off", "web-deployment", "Initial", "later-deployment", "Off"));

        cluster.apply(vpa("also-mine", "later"));
        awaitModes(Map.of("mine", "Off", "web-deployment", "Initial", "also-mine", "Off"));

        label("Deployment", "shop/web", null);
        label("Namespace", "shop", null);
        awaitModes(Map.of("mine", "Off", "also-mine", "Off"));
        cluster.await(
                "the cost is exported, though there is no provider",
                () -> assertThat(controller.metric("trimtab_node_group_cost_per_hour", "node_group=\"other\""))
                        .isCloseTo(0.204, within(1e-9)));
    }

    private void awaitModes(Map<String, String> byName) {
        cluster.await(
                "the VPAs",
                () -> assertThat(cluster.list("VerticalPodAutoscaler", "").stream()
                                .collect(Collectors.toMap(
                                        vpa -> Fields.key(vpa).name(),
                                        vpa -> vpa.at("/spec/updatePolicy/updateMode")
                                                .asText())))
                        .isEqualTo(byName));
    }

    private void label(String kind, String name, String value) {
        cluster.patch(
                kind,
                name,
                "{metadata: {labels: {trimtab.dev/vertical: " + (value == null ? "null" : "'" + value + "'") + "}}}");
    }

    /** As if it had been copied from one of ours. */
    private static String vpa(String name, String target) {
        return """
    {apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {namespace: shop, name: %s, labels: {trimtab.dev/automatic: 'true'}},
      spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: %s}, updatePolicy: {updateMode: 'Off'}}}
    """.formatted(name, target);
    }
}
