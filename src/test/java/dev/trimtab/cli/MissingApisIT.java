package dev.trimtab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.testing.TestCluster;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A controller on a cluster that has neither its CRDs nor a metrics API. */
@Tag("native")
class MissingApisIT {

    @AutoClose
    static TestCluster cluster;

    static ControllerProcess controller;

    @BeforeAll
    static void start() {
        cluster = TestCluster.start(new SandboxOptions().withoutCrds().withoutResourceMetrics());
        cluster.addNodes(2);
        cluster.apply(TestCluster.deployment("web", 1, "{requests: {cpu: 200m}}", "total-cpu=300m"));
        cluster.apply(TestCluster.deployment("api", 1, "{requests: {cpu: 200m}}", "total-cpu=100m"));
        controller = cluster.startController(CommandsIT.FLAGS);
    }

    @Test
    void missingCrdsAreCreatedAndAMissingMetricsApiIdlesOnlyTheScalerThatNeedsIt() {
        cluster.await(
                "the controller has created its CRDs",
                () -> assertThat(cluster.list("CustomResourceDefinition", ""))
                        .hasSameSizeAs(Json.documents(cluster.trimtab(
                                "manifests", "--crds", "--scalers=horizontal,vertical,resizer,predictive"))));
        cluster.await(
                "the kinds are served",
                () -> cluster.apply(CommandsIT.SCALER.formatted("web") + CommandsIT.SCALER.formatted("api")
                        + CommandsIT.SCALER.formatted("broken").replace("type: Resource", "type: Pods") + """
                ---
                apiVersion: trimtab.dev/v1alpha1
                kind: ResizePolicy
                metadata: {name: api, namespace: default}
                spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: api}, container: main, base: {cpu: 200m, memory: 64Mi}}
                """));

        cluster.await(
                "the resizer needs no metrics",
                () -> assertThat(cluster.get("Deployment", "api")
                                .at("/spec/template/spec/containers/0/resources/requests/memory")
                                .asText())
                        .isEqualTo("64Mi"));
        cluster.await(
                "web says why it holds",
                () -> assertThat(explanation("deploy", "web")).contains("metrics.k8s.io"));
        cluster.await(
                "the bad object has a Warning",
                () -> assertThat(cluster.eventReasons("HorizontalScaler", "broken"))
                        .contains("Unreadable"));
        cluster.sandbox().metrics().serveResources();
        cluster.await("web grows", () -> assertThat(cluster.replicas("web")).isEqualTo(3));
    }

    private static String explanation(String kind, String name) {
        return controller.get("/api/explain?kind=" + kind + "&name=" + name).body();
    }
}
