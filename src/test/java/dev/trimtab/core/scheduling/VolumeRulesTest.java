package dev.trimtab.core.scheduling;

import static dev.trimtab.testing.Builders.labels;
import static dev.trimtab.testing.Builders.newPod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.model.Pod;
import dev.trimtab.testing.MiniCluster;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class VolumeRulesTest {
    private static final String IN_ZONE_A =
            "nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [a]}]}]}}";

    private final MiniCluster cluster = new MiniCluster();

    @BeforeEach
    void twoZones() {
        cluster.node("a", labels("topology.kubernetes.io/zone: a"));
        cluster.node("b", labels("topology.kubernetes.io/zone: b"));
    }

    @Test
    void aBoundVolumeKeepsItsPodInItsZone() {
        cluster.objects(bound("pinned", "ReadWriteOnce"), volume("pinned", "", IN_ZONE_A));
        cluster.objects(
                bound("labelled", "ReadWriteOnce"),
                volume("labelled", "failure-domain.beta.kubernetes.io/zone: b__c", ""));
        assertThat(cluster.fitting(mount("pinned"))).containsExactly("a");
        assertThat(cluster.fitting(mount("labelled"))).containsExactly("b");
    }

    @Test
    void aClaimThatIsMissingOrShouldBeBoundAlreadyFitsNowhere() {
        cluster.objects(
                unbound("data"),
                "kind: StorageClass, metadata: {name: disk}, provisioner: csi",
                bound("orphan", "ReadWriteOnce"));
        assertThat(cluster.refusal("a", mount("absent"))).isEqualTo("claim absent does not exist");
        assertThat(cluster.refusal("a", mount("data"))).isEqualTo("claim data is not bound yet");
        assertThat(cluster.refusal("a", mount("orphan"))).contains("volume that does not exist");
    }

    @Test
    void anEphemeralClaimGoesByThePodsNameAndMustBeItsOwn() {
        String scratch = "spec: {volumes: [{name: tmp, ephemeral: {}}]}";
        cluster.objects(waitingClass("csi", ""), unbound("probe-tmp"));
        assertThat(cluster.refusal("a", scratch)).isEqualTo("claim probe-tmp was not created for this pod");
        cluster.objects(unbound("probe-tmp")
                .replace("metadata: {", "metadata: {ownerReferences: [{controller: true, uid: probe}], "));
        assertThat(cluster.refusal("a", scratch)).isEmpty();
    }

    @Test
    void provisioningNeedsAnAllowedTopologyAndReportedCapacity() {
        cluster.objects(
                unbound("data"),
                waitingClass(
                        "csi",
                        "allowedTopologies: [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [b]}]}]"));
        assertThat(cluster.fitting(mount("data"))).containsExactly("b");
        cluster.objects("kind: CSIDriver, metadata: {name: csi}, spec: {storageCapacity: true}");
        assertThat(cluster.fitting(mount("data"))).isEmpty();
        cluster.objects(
                "kind: CSIStorageCapacity, metadata: {name: c}, storageClassName: disk, nodeTopology: {}, capacity: 1Gi");
        assertThat(cluster.fitting(mount("data"))).containsExactly("b");
    }

    @Test
    void aFreeVolumeIsGivenToOnePodOnly() {
        cluster.objects(
                waitingClass("kubernetes.io/no-provisioner", ""),
                unbound("one"),
                unbound("two"),
                volume("local", "", IN_ZONE_A));
        assertThat(cluster.fitting(mount("one"))).containsExactly("a");
        Snapshot snapshot = cluster.snapshot();
        Pod second = newPod("second", mount("two"));
        snapshot.fork();
        snapshot.place(newPod("first", mount("one")), snapshot.node("a").orElseThrow());
        assertThat(snapshot.findPlace(second, _ -> true)).isEmpty();
        snapshot.revert();
        assertThat(snapshot.findPlace(second, _ -> true)).isPresent();
    }

    @Test
    void aClaimForOnePodIsFreeOnceThatPodHasLeft() {
        cluster.objects(bound("data", "ReadWriteOncePod"), volume("data", "", ""));
        Pod holder = cluster.resident("holder", "a", mount("data"));
        assertThat(cluster.fitting(mount("data"))).isEmpty();
        Snapshot snapshot = cluster.snapshot();
        snapshot.removeNode(snapshot.node("a").orElseThrow());
        assertThat(snapshot.findPlace(holder, _ -> true)).map(NodeInfo::name).contains("b");
    }

    @Test
    void theAttachLimitCountsDistinctVolumesAndLingeringAttachments() {
        for (String name : List.of("one", "two", "old")) {
            cluster.objects(bound(name, "ReadWriteOnce"), volume(name, "", ""));
        }
        cluster.objects("kind: CSINode, metadata: {name: a}, spec: {drivers: [{name: csi, allocatable: {count: 2}}]}");
        cluster.resident("user", "a", mount("one"));
        assertThat(cluster.refusal("a", mount("two"))).isEmpty();
        cluster.objects(
                "kind: VolumeAttachment, metadata: {name: x}, spec: {attacher: csi, nodeName: a, source: {persistentVolumeName: old}}");
        assertThat(cluster.refusal("a", mount("two"))).isEqualTo("driver csi can attach no more volumes");
        assertThat(cluster.refusal("a", mount("one"))).isEmpty();
    }

    private static String mount(String claim) {
        return "spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: " + claim + "}}]}";
    }

    private static String waitingClass(String provisioner, String more) {
        return "kind: StorageClass, metadata: {name: disk}, volumeBindingMode: WaitForFirstConsumer, provisioner: "
                + provisioner + ", " + more;
    }

    private static String unbound(String name) {
        return "kind: PersistentVolumeClaim, metadata: {namespace: default, name: " + name
                + "}, spec: {storageClassName: disk, resources: {requests: {storage: 1Gi}}}";
    }

    private static String bound(String name, String mode) {
        return "kind: PersistentVolumeClaim, metadata: {namespace: default, name: " + name
                + ", annotations: {pv.kubernetes.io/bind-completed: 'yes'}}, " + "spec: {volumeName: " + name
                + ", accessModes: [" + mode + "]}";
    }

    private static String volume(String name, String labels, String spec) {
        return "kind: PersistentVolume, metadata: {name: " + name + ", labels: {" + labels
                + "}}, status: {phase: Available}, "
                + "spec: {storageClassName: disk, capacity: {storage: 1Gi}, csi: {driver: csi, volumeHandle: " + name
                + "}, " + spec + "}";
    }
}
