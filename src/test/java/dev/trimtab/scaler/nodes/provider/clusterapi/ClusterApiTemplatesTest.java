package dev.trimtab.scaler.nodes.provider.clusterapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Taint;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.scaler.nodes.group.GroupOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterApiTemplatesTest {
    private static final String CAPACITY = "capacity.cluster-autoscaler.kubernetes.io/";
    private static final Infrastructure.Shape ARM =
            new Infrastructure.Shape(Resources.of(Quantity.parse("2"), Quantity.parse("4Gi")), "arm64", "");

    @Test
    void annotationsOverrideTheInfrastructureAndOnlyPropagatedLabelsReachTheNode() {
        Node node = ClusterApiTemplates.of(
                annotated(Map.of(
                        CAPACITY + "cpu", "8",
                        CAPACITY + "maxPods", "30",
                        CAPACITY + "gpu-type", "nvidia.com/gpu",
                        CAPACITY + "gpu-count", "2",
                        CAPACITY + "labels", "disk=ssd,node-role.kubernetes.io/worker=big",
                        CAPACITY + "taints", "gpu=yes:NoSchedule,bare:NoExecute")),
                ARM,
                null);
        assertThat(node.allocatable()).hasToString("cpu 8, memory 4Gi, nvidia.com/gpu 2, pods 30");
        assertThat(node.taints())
                .containsExactly(new Taint("gpu", "yes", "NoSchedule"), new Taint("bare", "", "NoExecute"));
        assertThat(node.labels())
                .isEqualTo(Map.of(
                        "kubernetes.io/hostname", "set-template",
                        "kubernetes.io/os", "linux",
                        "kubernetes.io/arch", "arm64",
                        "disk", "ssd",
                        "node-role.kubernetes.io/worker", "big",
                        "a.node.cluster.x-k8s.io/b", "c"));
    }

    @Test
    void withoutBothCpuAndMemoryThereIsNoTemplate() {
        assertThat(ClusterApiTemplates.of(annotated(Map.of(CAPACITY + "cpu", "8")), Infrastructure.Shape.UNKNOWN, null))
                .isNull();
    }

    @ParameterizedTest
    @CsvSource({"memory,lots", "cpu,-1", "taints,gpu=yes", "labels,disk"})
    void aMalformedAnnotationIsNamed(String name, String value) {
        assertThatThrownBy(() -> ClusterApiTemplates.of(annotated(Map.of(CAPACITY + name, value)), ARM, null))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining(CAPACITY + name);
    }

    @Test
    void aGroupOverridesOnlyTheOptionsThatItNames() {
        String option = "cluster.x-k8s.io/autoscaling-options-";
        assertThat(annotated(Map.of(
                                option + "scaledownutilizationthreshold", "0.7", option + "maxnodestartuptime", "20m"))
                        .options())
                .isEqualTo(new GroupOptions(0.7, null, null, null, null, Duration.ofMinutes(20), null, false));
    }

    private static GroupAnnotations annotated(Map<String, String> annotations) {
        ClusterApiConfig config = ClusterApiConfig.read(List.of(), Map.of());
        Kind kind = new Kind("cluster.x-k8s.io/v1beta2", "MachineSet", "machinesets");
        ObjectNode set = kind.blank(new Key("ns", "set"));
        annotations.forEach(set.withObject("/metadata/annotations")::put);
        set.withObject("/spec/template/metadata/labels").put("app", "private").put("a.node.cluster.x-k8s.io/b", "c");
        set.withObject("/spec/template/spec/metadata/labels").put("node-role.kubernetes.io/worker", "");
        return new GroupAnnotations(Scalable.read(kind, set, config), config);
    }
}
