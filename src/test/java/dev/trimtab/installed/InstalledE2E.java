package dev.trimtab.installed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.testing.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/**
 * The image on real kubelets, fed by the cluster's own metrics-server, and judged only by what the API server shows.
 * One installation is taken from the last release to its removal, so the steps of an installer run in order.
 */
class InstalledE2E {
    private static final String LAST_RELEASE = "1d6d6f2";
    private static final String VPA = "VerticalPodAutoscaler";
    private static final String API_SERVICE = "v1beta1.external.metrics.k8s.io";
    private static final String IDLE = "sleep 86400";
    private static final String TARGET = "{apiVersion: apps/v1, kind: Deployment, name: %s}";

    private final Outside cluster = new Outside();
    private final Sidecar sidecar = new Sidecar(cluster);

    private boolean installed;

    @TempDir
    Path previous;

    @TestFactory
    Stream<DynamicContainer> installed() {
        return (Outside.SHORT ? Stream.of(Installer.KUBECTL) : Stream.of(Installer.values())).map(installer -> {
            cluster.requireUnused();
            return DynamicContainer.dynamicContainer(
                    "by " + installer,
                    Stream.of(
                            DynamicTest.dynamicTest(
                                    "installs, and keeps the last release's checkpoints", () -> install(installer)),
                            onceInstalled("real load adds replicas, and its end removes them", this::scalesOutAndIn),
                            onceInstalled("a real OOM kill resizes the pod in place", this::resizesInPlace),
                            onceInstalled("the webhook sizes a new pod through the Service", this::sizesNewPods),
                            onceInstalled(
                                    "the external metrics API answers through the aggregator",
                                    this::servesExternalMetrics),
                            onceInstalled("the standby takes over from a deleted leader", this::failsOver),
                            onceInstalled(
                                    "the nanny runs in 25Mi",
                                    () -> sidecar.assertSizesAndLasts(Duration.ofMinutes(Outside.SHORT ? 1 : 10))),
                            DynamicTest.dynamicTest(
                                    "removal keeps the VPAs, and namespaces can be deleted", () -> remove(installer))));
        });
    }

    /** After a failed installation, each step would only wait for minutes in vain. */
    private DynamicTest onceInstalled(String name, Executable step) {
        return DynamicTest.dynamicTest(name, () -> {
            assumeTrue(installed, "the installation has failed");
            step.execute();
        });
    }

    private void install(Installer installer) throws IOException {
        installed = false;
        cluster.apply(Kind.NAMESPACE.blank(Key.clusterWide(Outside.NAMESPACE)));
        cluster.apply(Outside.workload("steady", 1, "{requests: {cpu: 10m, memory: 16Mi}}", IDLE));
        sidecar.install();
        JsonNode before = Outside.SHORT ? null : checkpointOfTheLastRelease(installer);

        installer.install(cluster);
        cluster.awaitRollout();
        installed = true;

        cluster.await("the CRDs", () -> cluster.apply(vpa("steady", "Initial", "cpu, memory")));
        cluster.await(
                "a checkpoint",
                () -> assertThat(checkpoint().path("totalSamplesCount").asInt())
                        .isGreaterThan(
                                before == null
                                        ? 0
                                        : before.path("totalSamplesCount").asInt()));
        if (before != null) {
            assertThat(checkpoint().path("firstSampleStart")).isEqualTo(before.path("firstSampleStart"));
        }
    }

    private JsonNode checkpointOfTheLastRelease(Installer installer) throws IOException {
        Path archive = previous.resolve("deploy.tar");
        new Tool(List.of("git"))
                .run("archive", "--output=" + archive, LAST_RELEASE, "deploy")
                .success();
        new Tool(List.of("tar"))
                .run("-xf", archive.toString(), "-C", previous.toString())
                .success();
        String image = System.getProperty("e2e.previous", "");
        installer.installPrevious(cluster, previous.resolve("deploy"), image.isEmpty() ? Outside.IMAGE : image);
        cluster.awaitRollout();
        cluster.apply(vpa("steady", "Initial", "cpu, memory"));
        cluster.await(
                "the last release's checkpoint",
                () -> assertThat(checkpoint().path("totalSamplesCount").asInt()).isGreaterThan(1));
        return checkpoint();
    }

    /** The load is a file in a ConfigMap, so that it can end without a rollout. */
    private void scalesOutAndIn() {
        ObjectNode burner = (ObjectNode) Json.documents(Outside.workload(
                        "burner",
                        1,
                        "{requests: {cpu: 50m}, limits: {cpu: 100m}}",
                        "while [ -e /load/on ]; do :; done; " + IDLE))
                .getFirst();
        burner.withArray("/spec/template/spec/volumes")
                .add(Json.documents("{name: load, configMap: {name: load}}").getFirst());
        burner.withArray("/spec/template/spec/containers/0/volumeMounts")
                .addObject()
                .put("name", "load")
                .put("mountPath", "/load");
        cluster.apply("{apiVersion: v1, kind: ConfigMap, metadata: {namespace: %s, name: load}, data: {'on': ''}}"
                .formatted(Outside.NAMESPACE));
        cluster.apply(burner);
        cluster.apply(Outside.object(
                "trimtab.dev/v1alpha1",
                "HorizontalScaler",
                "burner",
                "{maxReplicas: 2, scaleTargetRef: " + TARGET.formatted("burner") + "}"));
        cluster.await(
                "the burner scales out",
                () -> assertThat(cluster.podsOf("burner")).hasSize(2).allMatch(pod -> Kube.holds(pod, "Ready")));

        cluster.patch("ConfigMap", Outside.NAMESPACE + "/load", "{data: {'on': null}}");
        // A change of a pod makes its kubelet look at the volume at once.
        cluster.podsOf("burner")
                .forEach(pod -> cluster.annotate("Pod", Fields.key(pod).toString(), "load", "off"));
        cluster.await(
                "the burner scales in",
                () -> assertThat(cluster.podsOf("burner")).hasSize(1));

        assertThat(Tool.trimtab()
                        .on(Outside.KUBECONFIG)
                        .run("explain", "deploy/burner", "-n", Outside.NAMESPACE)
                        .success())
                .contains("New size: 2", "New size: 1");
        cluster.delete("Deployment", Outside.NAMESPACE + "/burner");
    }

    /** The shell holds 64 MB in a variable. */
    private void resizesInPlace() {
        cluster.apply(Outside.workload(
                "hungry",
                2,
                "{requests: {cpu: 25m, memory: 32Mi}, limits: {memory: 32Mi}}",
                "held=$(head -c 64000000 /dev/zero | tr '\\0' x); " + IDLE + "; echo ${#held}"));
        cluster.await(
                "the kernel kills it",
                () -> assertThat(cluster.podsOf("hungry"))
                        .hasSize(2)
                        .allMatch(pod ->
                                pod.at("/status/containerStatuses/0").toString().contains("OOMKilled")));
        List<String> uids = cluster.podsOf("hungry").stream().map(Fields::uid).toList();

        // Memory alone: a sample of the CPU that it burns while it starts could ask for more than the node has.
        cluster.apply(vpa("hungry", "InPlaceOrRecreate", "memory"));

        cluster.await(
                "the same pods run with more memory",
                () -> assertThat(cluster.podsOf("hungry")).hasSize(2).allSatisfy(pod -> {
                    assertThat(uids).contains(Fields.uid(pod));
                    assertThat(Quantity.parse(pod.at("/status/containerStatuses/0/resources/limits/memory")
                                    .asText()))
                            .isGreaterThan(Quantity.parse("128Mi"));
                    assertThat(Kube.holds(pod, "Ready")).isTrue();
                }));
        cluster.delete("Deployment", Outside.NAMESPACE + "/hungry");
    }

    private void sizesNewPods() {
        assertThat(cluster.get("MutatingWebhookConfiguration", "trimtab")
                        .at("/webhooks/0/clientConfig/service/name")
                        .asText())
                .isEqualTo("trimtab");
        JsonNode old = cluster.podsOf("steady").getFirst();

        cluster.delete("Pod", Fields.key(old).toString());

        cluster.await(
                "the new pod has the recommended size",
                () -> assertThat(cluster.podsOf("steady")).singleElement().satisfies(pod -> {
                    assertThat(Fields.uid(pod)).isNotEqualTo(Fields.uid(old));
                    assertThat(Quantity.parse(pod.at("/spec/containers/0/resources/requests/memory")
                                    .asText()))
                            .isEqualTo(Quantity.parse("250Mi"));
                }));
    }

    private void servesExternalMetrics() {
        cluster.apply(Outside.object(
                "ihpa.ake.cyberagent.co.jp/v1beta2",
                "IntelligentHorizontalPodAutoscaler",
                "steady",
                "{metricProvider: {name: embedded}, template: {spec: {maxReplicas: 1, scaleTargetRef: "
                        + TARGET.formatted("steady") + "}}}"));

        cluster.await("the forecast's metric is served", () -> {
            String twin = cluster.named("hpa", "ihpa-steady")
                    .at("/spec/metrics/1/external/metric/name")
                    .asText();
            assertThat(twin).startsWith("ake.ihpa.forecasted_");
            assertThat(cluster.api()
                            .get("/apis/external.metrics.k8s.io/v1beta1/namespaces/" + Outside.NAMESPACE + "/" + twin)
                            .body()
                            .path("items"))
                    .hasSize(1);
        });
    }

    private void failsOver() {
        String leader = cluster.leader();
        List<String> standbys = cluster.replicas().stream()
                .map(pod -> Fields.key(pod).toString())
                .filter(pod -> !pod.equals(leader))
                .toList();
        assertThat(cluster.replicas())
                .allMatch(pod ->
                        pod.at("/status/containerStatuses/0/restartCount").asInt() == 0);

        cluster.delete("Pod", leader);

        cluster.await("the standby leads", () -> assertThat(standbys).containsExactly(cluster.leader()));
        int samples = checkpoint().path("totalSamplesCount").asInt();
        cluster.await(
                "it carries the history on",
                () -> assertThat(checkpoint().path("totalSamplesCount").asInt()).isGreaterThan(samples + 1));
    }

    private void remove(Installer installer) {
        try {
            installer.remove(cluster);

            cluster.await("nothing of Trimtab's is left", () -> {
                assertThat(cluster.replicas()).isEmpty();
                assertThat(List.of(
                                cluster.get("MutatingWebhookConfiguration", "trimtab"),
                                cluster.get("APIService", API_SERVICE),
                                cluster.get("Lease", "kube-system/trimtab")))
                        .allMatch(JsonNode::isMissingNode);
            });
            assertThat(cluster.list(VPA, Outside.NAMESPACE))
                    .map(vpa -> Fields.key(vpa).name())
                    .contains("steady", "hungry");
            assertThat(checkpoint()).isNotEmpty();
            if (installer == Installer.KUBECTL) {
                Tool.trimtab().on(Outside.KUBECONFIG).run("cleanup").success();
            }
            assertThat(cluster.named("hpa", "ihpa-steady").at("/spec/metrics")).hasSize(1);
        } finally {
            sidecar.remove();
            cluster.delete("Namespace", Outside.NAMESPACE);
        }
        cluster.await(
                "the namespace is gone",
                () -> assertThat(cluster.get("Namespace", Outside.NAMESPACE).isMissingNode())
                        .isTrue());
    }

    private JsonNode checkpoint() {
        return cluster.named(VPA + "Checkpoint", "steady-main").path("status");
    }

    private static String vpa(String name, String mode, String resources) {
        return Outside.object(
                "autoscaling.k8s.io/v1",
                VPA,
                name,
                "{updatePolicy: {updateMode: " + mode
                        + "}, resourcePolicy: {containerPolicies: [{containerName: '*', controlledResources: ["
                        + resources + "]}]}, targetRef: " + TARGET.formatted(name) + "}");
    }
}
