package dev.trimtab.core.scheduling;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.function.Supplier;

/** Random situations for the volume rules. Each has its own storage class and CSI driver. */
final class VolumeSituations {
    /** Stands for the probe's UID, which is known only once it has been created. */
    static final String PROBE_UID = "uid-of-probe";

    private static final String STORAGE = "apiVersion: storage.k8s.io/v1, ";
    private static final String ONCE = "ReadWriteOnce";

    private VolumeSituations() {}

    static void claimState(Situation s) {
        storageClass(s, s.chance(70), "");
        if (s.chance(40)) {
            s.merge(
                    s.probe,
                    "{spec: {volumes: [{name: scratch, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]}}");
            ObjectNode claim = claim(s, 1, ONCE);
            s.merge(
                    claim,
                    "{metadata: {name: " + (s.chance(85) ? "$-probe-scratch" : "$-other") + ", ownerReferences: ["
                            + s.maybe(
                                    75,
                                    "{apiVersion: v1, kind: Pod, name: $-probe, controller: true, uid: " + PROBE_UID
                                            + "}")
                            + "]}}");
            return;
        }
        ObjectNode claim = s.chance(50) ? bound(s, volume(s, 1, ONCE), ONCE) : claim(s, 1, ONCE);
        mount(s, s.probe, claim);
        if (s.chance(20)) {
            s.terminate(claim);
        } else if (s.chance(20)) {
            s.claims.remove(claim);
        }
    }

    static void boundVolume(Situation s) {
        ObjectNode volume = volume(s, 1, ONCE);
        if (s.chance(40)) {
            restrict(s, volume);
        } else {
            String scope = s.oneOf("zone", "region");
            Supplier<String> key =
                    () -> s.oneOf("topology.kubernetes.io/", "failure-domain.beta.kubernetes.io/") + scope;
            s.merge(volume, "{metadata: {labels: {" + key.get() + ": " + s.oneOf("a", "b", "b__a", "b__c") + "}}}");
            s.merge(s.target(), "{metadata: {labels: {" + s.maybe(85, key.get() + ": a") + "}}}");
        }
        mount(s, s.probe, bound(s, volume, ONCE));
    }

    static void freeVolumes(Situation s) {
        s.merge(storageClass(s, true, ""), "{provisioner: kubernetes.io/no-provisioner}");
        for (int i = s.between(1, 3); i > 0; i--) {
            ObjectNode volume = volume(s, s.between(1, 3), s.chance(85) ? ONCE : "ReadOnlyMany");
            s.merge(
                    volume,
                    "{metadata: {labels: {" + s.maybe(60, "tier: fast") + "}}, spec: {"
                            + s.maybe(10, "volumeMode: Block, ")
                            + s.maybe(10, "claimRef: {namespace: red, name: someone-else}") + "}}");
            if (s.chance(35)) {
                restrict(s, volume);
            }
        }
        for (int i = s.chance(65) ? 1 : 2; i > 0; i--) {
            ObjectNode claim = claim(s, s.between(1, 2), ONCE);
            s.merge(claim, "{spec: {" + s.maybe(25, "selector: {matchLabels: {tier: fast}}") + "}}");
            mount(s, s.probe, claim);
        }
    }

    static void provisioning(Situation s) {
        storageClass(
                s,
                true,
                s.maybe(
                        40,
                        "allowedTopologies: [{matchLabelExpressions: [{key: $.test/zone, values: "
                                + s.oneOf("[a]", "[b, c]") + "}]}]"));
        if (s.chance(65)) {
            s.storage.add(s.parse("{" + STORAGE + "kind: CSIDriver, metadata: {name: $.test}, spec: {storageCapacity: "
                    + s.chance(80) + "}}"));
            s.storage.add(s.parse("{" + STORAGE
                    + "kind: CSIStorageCapacity, metadata: {name: $, namespace: blue}, storageClassName: $, "
                    + s.maybe(90, "nodeTopology: " + s.oneOf("{}", "{}", "{matchLabels: {$.test/zone: a}}") + ", ")
                    + s.maybe(35, "maximumVolumeSize: " + s.between(1, 2) + "Gi, ") + "capacity: " + s.between(1, 4)
                    + "Gi}"));
        }
        mount(s, s.probe, claim(s, 2, ONCE));
    }

    static void onePodClaim(Situation s) {
        s.growTo(2);
        String mode = s.chance(75) ? "ReadWriteOncePod" : ONCE;
        ObjectNode claim = bound(s, volume(s, 1, mode), mode);
        mount(s, s.probe, claim);
        mount(s, s.resident(s.anyNode(), s.chance(75) ? "red" : "green"), claim);
    }

    static void attachLimit(Situation s) {
        storageClass(s, true, "");
        s.storage.add(s.parse("{" + STORAGE + "kind: CSINode, metadata: {name: $-n0}, spec: {drivers: [{name: "
                + (s.chance(92) ? "$.test" : "other.test") + ", nodeID: n0, "
                + s.maybe(92, "allocatable: {count: " + s.between(1, 2) + "}") + "}]}}"));
        Supplier<ObjectNode> fresh = () -> s.chance(60) ? bound(s, volume(s, 1, ONCE), ONCE) : claim(s, 5, ONCE);
        ObjectNode used = fresh.get();
        mount(s, s.resident(s.target(), "red"), used);
        mount(s, s.probe, s.chance(25) ? used : fresh.get());
        if (s.chance(25)) {
            mount(s, s.probe, fresh.get());
        }
        if (s.chance(30)) {
            s.storage.add(s.parse("{" + STORAGE
                    + "kind: VolumeAttachment, metadata: {name: $}, spec: {attacher: $.test, nodeName: $-n0, source: {persistentVolumeName: "
                    + Situation.nameOf(volume(s, 1, ONCE)) + "}}}"));
        }
    }

    private static void restrict(Situation s, ObjectNode volume) {
        s.merge(
                volume,
                "{spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: $.test/zone, operator: In, values: "
                        + s.oneOf("[a]", "[b, c]") + "}]}]}}}}");
    }

    private static ObjectNode storageClass(Situation s, boolean waits, String fields) {
        s.storage.add(s.parse(
                "{" + STORAGE + "kind: StorageClass, metadata: {name: $}, provisioner: $.test, volumeBindingMode: "
                        + (waits ? "WaitForFirstConsumer, " : "Immediate, ") + fields + "}"));
        return s.storage.getLast();
    }

    private static ObjectNode volume(Situation s, int gibibytes, String mode) {
        String name = "$-v" + s.storage.size();
        s.storage.add(s.parse("{apiVersion: v1, kind: PersistentVolume, metadata: {name: " + name
                + "}, spec: {storageClassName: $, accessModes: [" + mode + "], capacity: {storage: " + gibibytes
                + "Gi}, csi: {driver: $.test, volumeHandle: " + name + "}}}"));
        return s.storage.getLast();
    }

    private static ObjectNode claim(Situation s, int gibibytes, String mode) {
        s.claims.add(s.parse("{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {namespace: red, name: $-c"
                + s.claims.size() + "}, spec: {storageClassName: $, accessModes: [" + mode
                + "], resources: {requests: {storage: " + gibibytes + "Gi}}}}"));
        return s.claims.getLast();
    }

    private static ObjectNode bound(Situation s, ObjectNode volume, String mode) {
        ObjectNode claim = claim(s, 1, mode);
        s.merge(claim, "{spec: {volumeName: " + Situation.nameOf(volume) + "}}");
        return claim;
    }

    private static void mount(Situation s, ObjectNode pod, ObjectNode claim) {
        s.merge(
                pod,
                "{spec: {volumes: [{name: v" + pod.at("/spec/volumes").size() + ", persistentVolumeClaim: {claimName: "
                        + Situation.nameOf(claim) + "}}]}}");
    }
}
