package dev.trimtab.scaler.vertical.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.sandbox.plane.AuditEntry;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.testing.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** One namespace on the real control plane, with Deployment {@code app} and VPA {@code app}. */
record Scenario(TestCluster cluster, String namespace) {
    static final String VPA = "VerticalPodAutoscaler";
    static final String CHECKPOINT = "VerticalPodAutoscalerCheckpoint";

    static Scenario in(TestCluster cluster, String namespace) {
        cluster.createNamespace(namespace);
        return new Scenario(cluster, namespace);
    }

    String name() {
        return namespace + "/app";
    }

    Scenario deploy(int replicas, String resources, String... behaviour) {
        cluster.apply(TestCluster.deployment(name(), replicas, resources, behaviour));
        return this;
    }

    /** Any other object, from its API version, kind and spec. */
    Scenario with(String apiVersion, String kind, String spec) {
        cluster.apply("{apiVersion: %s, kind: %s, metadata: {namespace: %s, name: app}, spec: %s}"
                .formatted(apiVersion, kind, namespace, spec));
        return this;
    }

    Scenario vpa(String mode, String moreSpec) {
        return with(
                "autoscaling.k8s.io/v1",
                VPA,
                "{targetRef: {apiVersion: apps/v1, kind: Deployment, name: app}, updatePolicy: {updateMode: '%s'}, %s}"
                        .formatted(mode, moreSpec));
    }

    /** A VPA whose recommendation the test writes. */
    Scenario fixedVpa(String mode) {
        return vpa(mode, "recommenders: [{name: test}]");
    }

    Scenario recommend(String target) {
        cluster.patchStatus(
                VPA,
                name(),
                "{status: {recommendation: {containerRecommendations: [{containerName: main, target: %1$s, lowerBound: %1$s, upperBound: %1$s, uncappedTarget: %1$s}]}}}"
                        .formatted(target));
        return this;
    }

    JsonNode vpa() {
        return cluster.get(VPA, name());
    }

    JsonNode advice() {
        return vpa().at("/status/recommendation/containerRecommendations/0");
    }

    List<JsonNode> pods() {
        return cluster.readyPods(namespace, "app=app");
    }

    List<String> awaitUids(int count) {
        return cluster.awaitReadyPods(namespace, "app=app", count).stream()
                .map(Fields::uid)
                .toList();
    }

    /** One value of each Ready pod's first container, such as {@code requests/cpu}. */
    List<String> sizes(String path) {
        return pods().stream()
                .map(pod -> pod.at("/spec/containers/0/resources/" + path).asText())
                .toList();
    }

    void awaitSizes(String path, String... expected) {
        cluster.await(name() + " has " + path, () -> assertThat(sizes(path)).containsExactlyInAnyOrder(expected));
    }

    JsonNode awaitCondition(String type, String reason) {
        cluster.await(
                name() + " is " + reason,
                () -> assertThat(Kube.condition(vpa(), type).path("reason").asText())
                        .isEqualTo(reason));
        return Kube.condition(vpa(), type);
    }

    List<AuditEntry> writes() {
        return cluster.controllerWrites().stream()
                .filter(write -> write.key().namespace().equals(namespace)
                        && !write.resource().startsWith("events"))
                .toList();
    }

    List<AuditEntry> evictions() {
        return writes().stream()
                .filter(write -> write.resource().endsWith("eviction") && write.code() / 100 == 2)
                .toList();
    }

    /** Two weeks of half a core, and of daily peaks of 2Gi. */
    void checkpoint(String vpa, String version, Instant end) {
        cluster.apply("""
                apiVersion: autoscaling.k8s.io/v1
                kind: VerticalPodAutoscalerCheckpoint
                metadata: {namespace: %s, name: %s-main}
                spec: {vpaObjectName: %2$s, containerName: main}
                status:
                  version: %s
                  firstSampleStart: "%s"
                  lastSampleStart: "%s"
                  totalSamplesCount: 40000
                  cpuHistogram: {referenceTimestamp: "%5$s", totalWeight: 400, bucketWeights: {"25": 10000}}
                  memoryHistogram: {referenceTimestamp: "%5$s", totalWeight: 8, bucketWeights: {"50": 10000}}
                """.formatted(namespace, vpa, version, end.minus(Duration.ofDays(14)), end));
    }

    /** Installs Herd, a custom kind with a scale subresource. */
    void defineHerds() {
        cluster.apply("""
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: herds.example.com}
                spec:
                  group: example.com
                  scope: Namespaced
                  names: {kind: Herd, plural: herds}
                  versions:
                  - name: v1
                    served: true
                    storage: true
                    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
                    subresources: {scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas, labelSelectorPath: .spec.selector}}
                """);
    }

    static ObjectNode twinOf(JsonNode pod) {
        ObjectNode twin = Kind.POD.blank(new Key(Fields.key(pod).namespace(), "twin"));
        List.of("labels", "ownerReferences")
                .forEach(field -> twin.withObjectProperty("metadata")
                        .set(field, pod.path("metadata").path(field)));
        return twin.set(
                "spec",
                Json.documents("{containers: [{name: main, image: app}]}").getFirst());
    }

    Reply tryVpa(String spec) {
        ObjectNode vpa = Kind.VPA
                .blank(new Key(namespace, "trial"))
                .set("spec", Json.documents(spec).getFirst());
        return cluster.api()
                .send("POST", Kind.VPA.path(namespace) + "?dryRun=All", ApiServer.JSON, vpa, Duration.ofSeconds(30));
    }
}
