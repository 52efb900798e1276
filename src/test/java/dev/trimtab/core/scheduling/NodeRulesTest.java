package dev.trimtab.core.scheduling;

import static dev.trimtab.testing.Builders.capacity;
import static dev.trimtab.testing.Builders.labels;
import static dev.trimtab.testing.Builders.requests;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.testing.MiniCluster;
import org.junit.jupiter.api.Test;

class NodeRulesTest {
    private final MiniCluster cluster = new MiniCluster();

    @Test
    void aRequestFitsUpToWhatIsLeftAndZeroAlwaysFits() {
        cluster.node("n");
        cluster.resident("a", "n", requests("cpu: 3, memory: 20Gi"));
        assertThat(cluster.refusal("n", requests("cpu: 1, memory: 0"))).isEmpty();
        assertThat(cluster.refusal("n", requests("cpu: 1001m"))).isEqualTo("Insufficient cpu");
        assertThat(cluster.refusal("n", requests("memory: 1"))).isEqualTo("Insufficient memory");
    }

    @Test
    void anExtendedResourceThatANodeLacksIsZero() {
        cluster.node("plain");
        cluster.node("with", capacity("nvidia.com/gpu: 1"));
        assertThat(cluster.fitting(requests("nvidia.com/gpu: 1"))).containsExactly("with");
    }

    @Test
    void anInitContainerIsChargedWithTheSidecarsBeforeIt() {
        cluster.node("n");
        String sidecar = "spec: {initContainers: [{name: s, restartPolicy: Always, resources: {requests: {cpu: 2}}}]}";
        String init = "spec: {initContainers: [{name: i, resources: {requests: {cpu: 3}}}]}";
        assertThat(cluster.refusal("n", init, sidecar)).isEmpty();
        assertThat(cluster.refusal("n", sidecar, init)).isEqualTo("Insufficient cpu");
    }

    @Test
    void terminatingPodsTakeASlotAndFinishedOnesDoNot() {
        cluster.node("done", capacity("pods: 1"));
        cluster.node("going", capacity("pods: 1"));
        cluster.resident("a", "done", "status: {phase: Succeeded}");
        cluster.resident("b", "going", "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}");
        assertThat(cluster.fitting()).containsExactly("done");
        assertThat(cluster.refusal("going")).isEqualTo("Too many pods");
    }

    @Test
    void hardTaintsAndCordonsNeedATolerance() {
        cluster.node("cordoned", "spec: {unschedulable: true}");
        cluster.node("hard", "spec: {taints: [{key: k, value: v, effect: NoExecute}]}");
        cluster.node("soft", "spec: {taints: [{key: k, effect: PreferNoSchedule}]}");
        assertThat(cluster.fitting()).containsExactly("soft");
        assertThat(cluster.refusal("hard")).isEqualTo("untolerated taint k");
        assertThat(cluster.fitting("spec: {tolerations: [{key: k, value: v}]}")).containsExactly("hard", "soft");
        assertThat(cluster.fitting("spec: {tolerations: [{key: k, value: v, effect: NoSchedule}]}"))
                .containsExactly("soft");
        assertThat(cluster.fitting("spec: {tolerations: [{operator: Exists}]}")).hasSize(3);
    }

    @Test
    void nodeTermsAreAlternativesAndTheSelectorBindsThemAll() {
        cluster.node("a", labels("size: '4', disk: ssd"));
        cluster.node("b", labels("size: '16'"));
        cluster.node("c", labels("disk: ssd"));
        String terms =
                "spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{}, "
                        + "{matchExpressions: [{key: size, operator: Gt, values: ['8']}]}, {matchFields: [{key: metadata.name, operator: In, values: [c]}]}]}}}}";
        assertThat(cluster.fitting(terms)).containsExactly("b", "c");
        assertThat(cluster.fitting(terms, "spec: {nodeSelector: {disk: ssd}}")).containsExactly("c");
    }

    @Test
    void hostPortsClashOnOneProtocolAndAnOverlappingAddress() {
        cluster.node("n");
        cluster.resident("a", "n", port("hostIP: 127.0.0.2"));
        assertThat(cluster.refusal("n", port(""))).isEqualTo("host port 80/TCP is taken");
        assertThat(cluster.refusal("n", port("hostIP: 127.0.0.2"))).isNotEmpty();
        assertThat(cluster.refusal("n", port("hostIP: 127.0.0.3"))).isEmpty();
        assertThat(cluster.refusal("n", port("protocol: UDP"))).isEmpty();
    }

    @Test
    void aConstraintThatIsNotModelledFitsNowhere() {
        cluster.node("n");
        assertThat(cluster.refusal("n", "spec: {schedulingGroup: {podGroupName: g}}"))
                .contains("a scheduling group");
        assertThat(cluster.refusal("n", "spec: {volumes: [{name: d, gcePersistentDisk: {pdName: d}}]}"))
                .contains("gcePersistentDisk");
    }

    private static String port(String fields) {
        return "spec: {containers: [{name: main, ports: [{hostPort: 80, " + fields + "}]}]}";
    }

    @Test
    void aTolerationMayCompareNumbers() {
        cluster.node("low", "spec: {taints: [{key: sla, value: '800', effect: NoSchedule}]}");
        cluster.node("high", "spec: {taints: [{key: sla, value: '950', effect: NoSchedule}]}");
        cluster.node("text", "spec: {taints: [{key: sla, value: gold, effect: NoSchedule}]}");

        assertThat(cluster.fitting("spec: {tolerations: [{key: sla, operator: Gt, value: '900'}]}"))
                .containsExactly("high");
        assertThat(cluster.fitting("spec: {tolerations: [{key: sla, operator: Lt, value: '900'}]}"))
                .containsExactly("low");
        assertThat(cluster.fitting("spec: {tolerations: [{key: sla, operator: Gt, value: '950'}]}"))
                .isEmpty();
    }

    @Test
    void whatTheKubeletHasAllocatedCountsDuringAResize() {
        cluster.node("n");
        cluster.resident(
                "a",
                "n",
                requests("cpu: 1"),
                "status: {containerStatuses: [{name: main, allocatedResources: {cpu: 3}, resources: {requests: {cpu: 1}}}]}");

        assertThat(cluster.refusal("n", requests("cpu: 1"))).isEmpty();
        assertThat(cluster.refusal("n", requests("cpu: 2"))).isEqualTo("Insufficient cpu");
    }
}
