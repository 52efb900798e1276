package dev.trimtab.scaler.nodes.scaleup;

import static dev.trimtab.testing.Builders.capacity;
import static dev.trimtab.testing.Builders.labels;
import static dev.trimtab.testing.Builders.requests;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.coordination.NodeShapes;
import dev.trimtab.core.model.Taint;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.testing.Builders;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NodeTemplatesTest {
    private final Scene scene = new Scene();

    @Test
    void aSettledMemberBeatsTheProvidersTemplateAndIsRememberedAtZero() {
        scene.group("g", 5, capacity("cpu: 2"));
        scene.node("n", capacity("cpu: 8"));
        scene.members("g", "n");
        assertThat(cores()).isEqualTo(8);
        scene.members("g");
        assertThat(cores()).isEqualTo(8);
        scene.restart();
        assertThat(cores()).isEqualTo(2);
    }

    @Test
    void aMemberThatHasJustBecomeReadyIsTheLastResort() {
        scene.group("g", 5, capacity("cpu: 2"));
        scene.node(
                "n",
                capacity("cpu: 8"),
                "status: {conditions: [{type: Ready, status: 'True', lastTransitionTime: '"
                        + Scene.START.minusSeconds(59) + "'}]}");
        scene.members("g", "n");
        assertThat(cores()).isEqualTo(2);
        scene.group(scene.group("g").withTemplate(null), 0);
        assertThat(cores()).isEqualTo(8);
    }

    @Test
    void withNoTemplateAGroupCannotGrowAndSaysSo() {
        scene.group(NodeGroup.of("g", 0, 5, 0), 0);
        scene.pending("web", 1);
        assertThat(scene.about("web-0").message()).contains("no node or template");
    }

    @Test
    void passingTaintsAreDroppedAndLastingOnesStay() {
        scene.ignoredTaints = Set.of("cilium");
        String taints = Stream.of(
                        "dedicated",
                        "cilium",
                        "node.kubernetes.io/not-ready",
                        "DeletionCandidateOfClusterAutoscaler",
                        "status-taint.cluster-autoscaler.kubernetes.io/x")
                .map(key -> "{key: " + key + ", effect: NoSchedule}")
                .collect(Collectors.joining(", "));
        scene.group("g", 5, "spec: {taints: [" + taints + "]}");
        assertThat(shape().node().taints()).extracting(Taint::key).containsExactly("dedicated");
    }

    @Test
    void anAdministratorsCordonStaysUnlessTheFlagLiftsIt() {
        scene.group(NodeGroup.of("g", 0, 5, 0), 0);
        scene.node("n", "spec: {unschedulable: true}");
        scene.members("g", "n");
        assertThat(shape().node().cordoned()).isTrue();
        scene.scaleFromUnschedulable = true;
        scene.restart();
        assertThat(shape().node().cordoned()).isFalse();
    }

    @Test
    void ourOwnCordonOfTheLastMemberDoesNotStopItsGroup() {
        scene.group(NodeGroup.of("g", 0, 5, 0), 0);
        scene.node(
                "n",
                "spec: {unschedulable: true, taints: [{key: ToBeDeletedByClusterAutoscaler, effect: NoSchedule}]}");
        scene.members("g", "n");
        scene.pending("web", 1);
        assertThat(scene.orders()).containsExactly("g+1");
    }

    @Test
    void aMembersDaemonSetAndMirrorPodsStayAndOnlyCriticalOrForcedOnesAreAdded() {
        scene.group("g", 5);
        scene.node("n");
        scene.members("g", "n");
        scene.objects(
                daemonSet("present", 100, ""),
                daemonSet("absent", 200, ""),
                daemonSet("critical", 400, "priorityClassName: system-node-critical"));
        scene.resident(
                "agent",
                "n",
                requests("cpu: 100m"),
                "metadata: {ownerReferences: [{controller: true, kind: DaemonSet, name: present}]}");
        scene.resident("proxy", "n", requests("cpu: 10m"), "metadata: {annotations: {kubernetes.io/config.mirror: x}}");
        scene.resident("web", "n", requests("cpu: 1"));
        assertThat(shape().overhead().cpuMillis()).isEqualTo(510);
        scene.forceDaemonSets = true;
        scene.restart();
        assertThat(shape().overhead().cpuMillis()).isEqualTo(710);
    }

    @Test
    void aProvidersTemplateGetsEveryDaemonSetThatWouldRunThere() {
        scene.group("g", 5, labels("os: linux"));
        scene.objects(
                daemonSet("linux", 1500, "nodeSelector: {os: linux}"),
                daemonSet("windows", 1000, "nodeSelector: {os: windows}"));
        scene.pending("web", 4, requests("cpu: 1"));
        assertThat(shape().overhead().cpuMillis()).isEqualTo(1500);
        assertThat(scene.orders()).containsExactly("g+2");
    }

    @Test
    void templatesAttachWithoutLimitUnlessTheFlagCopiesTheMembers() {
        scene.group("g", 5);
        scene.node("n", capacity("cpu: 4"));
        scene.members("g", "n");
        scene.resident("full", "n", requests("cpu: 4"));
        scene.objects(
                "kind: CSINode, metadata: {name: n}, spec: {drivers: [{name: csi, allocatable: {count: 1}}]}",
                "kind: StorageClass, metadata: {name: disk}, provisioner: csi, volumeBindingMode: WaitForFirstConsumer");
        for (String name : List.of("a", "b")) {
            scene.objects("kind: PersistentVolumeClaim, metadata: {namespace: default, name: " + name
                    + "}, spec: {storageClassName: disk}");
            scene.pending(
                    name,
                    1,
                    requests("cpu: 1"),
                    "spec: {volumes: [{persistentVolumeClaim: {claimName: " + name + "}}]}");
        }
        assertThat(scene.orders()).containsExactly("g+1");
        scene.csiNodeAware = true;
        scene.restart();
        assertThat(scene.orders()).containsExactly("g+2");
    }

    @Test
    void onlyGroupsThatCanGrowOfferAShape() {
        scene.group("open", 5);
        scene.group("full", 0);
        scene.group("failing", 5);
        scene.health("failing", "in backoff", null);
        assertThat(scene.plan().shapes()).extracting(NodeShapes.Shape::group).containsExactly("open");
    }

    private NodeShapes.Shape shape() {
        return scene.plan().shapes().getFirst();
    }

    private long cores() {
        return shape().node().allocatable().cpuMillis() / 1000;
    }

    private static String daemonSet(String name, int millicores, String spec) {
        return "kind: DaemonSet, metadata: {namespace: default, name: " + name
                + "}, spec: {template: {spec: {containers: [{name: main, resources: {requests: {cpu: " + millicores
                + "m}}}], " + spec + "}}}";
    }

    @Test
    void aDaemonSetCountsAsItWillBeAdmitted() {
        scene.group("small", 5, capacity("cpu: 4"));
        scene.group("large", 5, capacity("cpu: 8"));
        scene.objects(daemonSet("agent", 1000, "").replace("requests", "limits"));
        scene.pending("web", 1, requests("cpu: 3500m"));
        assertThat(scene.orders()).containsExactly("large+1");

        scene.objects(
                daemonSet("agent", 0, "").replace("cpu: 0m", ""),
                "kind: LimitRange, metadata: {namespace: default, name: r}, spec: {limits: [{type: Container, defaultRequest: {cpu: 1}}]}");
        assertThat(scene.orders()).containsExactly("large+1");
    }

    @Test
    void aNewDescriptionOfTheGroupOutdatesItsOldNodes() {
        scene.group("g", 5, capacity("cpu: 4"));
        scene.node("n", capacity("cpu: 4"));
        scene.members("g", "n");
        assertThat(cores()).isEqualTo(4);

        scene.group(scene.group("g").withTemplate(Builders.newNode("template", capacity("cpu: 16"))), 0);
        assertThat(cores()).isEqualTo(16);
        scene.members("g");
        assertThat(cores()).isEqualTo(16);
    }

    @Test
    void aGroupAtZeroGetsTheDaemonSetsThatHaveComeSince() {
        scene.group("g", 5);
        scene.node("n");
        scene.members("g", "n");
        assertThat(shape().overhead().cpuMillis()).isZero();

        scene.members("g");
        scene.objects(daemonSet("new", 700, ""));
        assertThat(shape().overhead().cpuMillis()).isEqualTo(700);
    }
}
