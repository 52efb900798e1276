package dev.trimtab.vertical.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.sandbox.plane.AuditedWrite;
import dev.trimtab.sandbox.plane.Kube;
import dev.trimtab.testing.TestCluster;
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

    List<AuditedWrite> writes() {
        return cluster.controllerWrites().stream()
                .filter(write -> write.key().namespace().equals(namespace)
                        && !write.resource().startsWith("events"))
                .toList();
    }

    List<AuditedWrite> evictions() {
        return writes().stream()
                .filter(write -> write.resource().endsWith("eviction") && write.code() / 100 == 2)
                .toList();
    }
}
