package dev.trimtab.scaler.horizontal;

import static dev.trimtab.scaler.horizontal.HpaManifests.REQUESTS;
import static dev.trimtab.scaler.horizontal.HpaManifests.autoscaler;
import static dev.trimtab.scaler.horizontal.HpaManifests.external;
import static dev.trimtab.scaler.horizontal.replicas.Rig.CPU_50;
import static dev.trimtab.testing.TestCluster.deployment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.testing.TestCluster;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** With {@code --own-hpas}, on a control plane whose own HPA controller is off. */
@Tag("native")
class HorizontalIT {
    private static final Kind SCALER = Kind.HORIZONTAL_SCALER;
    private static final String PHP = "maxReplicas: 5, metrics: [" + CPU_50 + "]";

    @AutoClose
    static TestCluster cluster;

    private static ControllerProcess controller;

    @BeforeAll
    static void start() {
        cluster = TestCluster.start(new SandboxOptions().withoutHpaController().withAuditLog());
        controller = cluster.launchController(
                Map.of(),
                "--scalers=horizontal",
                "--own-hpas",
                "--metrics-interval=1s",
                "--horizontal-pod-autoscaler-sync-period=1s",
                "--horizontal-pod-autoscaler-downscale-stabilization=1s");
        cluster.addNodes(2);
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
                    subresources:
                      scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}
                """);
        cluster.sandbox().metrics().external().set("jobs", Map.of("team", "a"), "0");
        cluster.sandbox().metrics().external().set("grass", Map.of("team", "a"), "1.5");
        cluster.apply(deployment("default/php", 1, REQUESTS, "cpu=500m")
                + autoscaler(Kind.HPA, "default/php", PHP)
                + deployment("default/both", 1, REQUESTS, "cpu=500m")
                + autoscaler(Kind.HPA, "default/both", "maxReplicas: 1")
                + autoscaler(SCALER, "default/both", PHP)
                + deployment("default/quiet", 2, REQUESTS, "cpu=100m")
                + autoscaler(SCALER, "default/quiet", PHP)
                + deployment("default/worker", 1, REQUESTS)
                + autoscaler(
                        SCALER,
                        "default/worker",
                        "minReplicas: 0, maxReplicas: 5, metrics: [" + external("jobs", "type: Value, value: 10") + "]")
                + autoscaler(
                        SCALER,
                        "default/herd",
                        "apiVersion: example.com/v1, kind: Herd",
                        "maxReplicas: 9, metrics: [" + external("grass", "type: AverageValue, averageValue: 0.5") + "]")
                + autoscaler(
                        SCALER,
                        "default/broken",
                        "maxReplicas: 2, metrics: [" + external("jobs", "type: Value, value: lots") + "]"));
        controller.awaitReady();
    }

    @Test
    void anHpaIsActedOnAndGetsItsStatus() {
        cluster.await(
                "php is at 5",
                () -> assertThat(cluster.kubectl("get", "hpa", "php")).containsPattern("cpu: 250%/50% +1 +5 +5 "));
        assertThat(cluster.controllerWrites())
                .filteredOn(write -> write.resource().equals("deployments/scale")
                        && write.key().name().equals("php")
                        && write.code() == 200)
                .allMatch(write -> !Fields.resourceVersion(write.body()).isEmpty())
                .extracting(write -> write.body().at("/spec/replicas").asInt())
                .containsExactly(4, 5);
        assertThat(controller.metric(
                        "horizontal_pod_autoscaler_controller_reconciliations_total", "action=\"scale_up\""))
                .isGreaterThanOrEqualTo(2);
        assertThat(controller.metric("trimtab_horizontal_desired_replicas", "name=\"php\""))
                .isEqualTo(5);
        cluster.delete("hpa", "php");
        cluster.await("its series go", () -> assertThat(controller.metrics()).doesNotContain("name=\"php\""));
    }

    @Test
    void aScalerTakesOverOnlyOnceTheHpaHasGone() {
        cluster.await(
                "it stands down",
                () -> assertThat(cluster.kubectl("get", "hs", "both")).contains("TargetHasHpa"));
        assertThat(cluster.replicas("both")).isEqualTo(1);
        cluster.delete("hpa", "both");
        cluster.await("it acts", () -> assertThat(cluster.replicas("both")).isEqualTo(5));
    }

    @Test
    void aWorkerGoesToZeroAndWakes() {
        cluster.await(
                "zero",
                () -> assertThat(Kube.holds(cluster.get("hs", "worker"), "ScaledToZero"))
                        .isTrue());
        assertThat(cluster.replicas("worker")).isZero();
        cluster.sandbox().metrics().external().set("jobs", Map.of("team", "a"), "10");
        cluster.await("awake", () -> assertThat(cluster.replicas("worker")).isEqualTo(1));
    }

    @Test
    void aCustomKindIsScaledThroughItsSubresourceOnceItExists() {
        cluster.await(
                "it says what is missing",
                () -> assertThat(cluster.eventReasons("HorizontalScaler", "herd"))
                        .contains("FailedGetScale"));
        cluster.apply(
                "{apiVersion: example.com/v1, kind: Herd, metadata: {name: herd, namespace: default}, spec: {size: 1}, status: {size: 1, selector: app=herd}}");
        cluster.await(
                "it grows",
                () -> assertThat(cluster.get("Herd", "herd").at("/spec/size").asInt())
                        .isEqualTo(3));
    }

    @Test
    void wobbleIsNotWrittenAtEverySample() {
        cluster.await(
                "it is steady",
                () -> assertThat(cluster.kubectl("get", "hs", "quiet"))
                        .containsPattern("cpu: 50%/50% +1 +5 +2 +2 +ValidMetricFound"));
        LongSupplier writes = () -> cluster.controllerWrites().stream()
                .filter(write -> write.key().name().equals("quiet"))
                .count();
        long before = writes.getAsLong();
        AtomicInteger sample = new AtomicInteger();
        cluster.stays("few writes", Duration.ofSeconds(4), () -> {
            cluster.simulate("Deployment", "quiet", "cpu=" + (97 + sample.incrementAndGet() % 7) + "m");
            assertThat(writes.getAsLong() - before).isLessThanOrEqualTo(1);
        });
    }

    @Test
    void aBadScalerIsRefusedOrGetsAWarningThatNamesTheField() {
        assertThatThrownBy(() -> cluster.apply(autoscaler(SCALER, "default/bad", "minReplicas: 3, maxReplicas: 2")))
                .hasMessageContaining("maxReplicas must be at least minReplicas");
        cluster.await(
                "the Warning",
                () -> assertThat(cluster.events("HorizontalScaler", "broken").toString())
                        .contains("spec.metrics[0].external.target.value"));
    }
}
