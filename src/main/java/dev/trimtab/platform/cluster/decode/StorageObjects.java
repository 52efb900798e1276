package dev.trimtab.platform.cluster.decode;

import static dev.trimtab.platform.cluster.decode.Fields.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Selector;
import dev.trimtab.core.scheduling.storage.Claim;
import dev.trimtab.core.scheduling.storage.Csi;
import dev.trimtab.core.scheduling.storage.PersistentVolume;
import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.core.scheduling.storage.StorageClass;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Reads the storage objects that bear on scheduling. */
public final class StorageObjects {
    /** In-tree volume types, with their plug-in and the CSI driver that has taken each over. */
    private record Migrated(String field, String plugin, String driver) {}

    private static final List<Migrated> MIGRATED = List.of(
            new Migrated("awsElasticBlockStore", "kubernetes.io/aws-ebs", "ebs.csi.aws.com"),
            new Migrated("azureDisk", "kubernetes.io/azure-disk", "disk.csi.azure.com"),
            new Migrated("cinder", "kubernetes.io/cinder", "cinder.csi.openstack.org"),
            new Migrated("gcePersistentDisk", "kubernetes.io/gce-pd", "pd.csi.storage.gke.io"),
            new Migrated("portworxVolume", "kubernetes.io/portworx-volume", "pxd.portworx.com"));

    private StorageObjects() {}

    /** Stores an object that did not come through an informer. Returns false for a kind that is not about storage. */
    public static boolean put(Storage storage, JsonNode object) {
        Key key = Fields.key(object);
        switch (object.path("kind").asText()) {
            case "PersistentVolumeClaim" -> storage.claims().put(key, claim(object));
            case "PersistentVolume" -> storage.volumes().put(key, volume(object));
            case "StorageClass" -> storage.classes().put(key, storageClass(object));
            case "CSIDriver" -> storage.drivers().put(key, driver(object));
            case "CSINode" -> storage.nodeLimits().put(key, nodeLimits(object));
            case "CSIStorageCapacity" -> storage.capacities().put(key, capacity(object));
            case "VolumeAttachment" -> storage.attachments().put(key, attachment(object));
            default -> {
                return false;
            }
        }
        return true;
    }

    public static Claim claim(JsonNode claim) {
        JsonNode spec = claim.path("spec");
        JsonNode annotations = claim.path("metadata").path("annotations");
        Ref owner = Fields.controller(claim);
        String volumeName = text(spec.path("volumeName"));
        return new Claim(
                Fields.key(claim),
                owner == null ? "" : owner.uid(),
                deleting(claim) || claim.path("status").path("phase").asText().equals("Lost"),
                volumeName,
                !volumeName.isEmpty() && annotations.has("pv.kubernetes.io/bind-completed"),
                text(annotations.path("volume.kubernetes.io/selected-node")),
                className(claim),
                text(spec.path("volumeAttributesClassName")),
                bytes(spec.path("resources").path("requests").path("storage")),
                Set.copyOf(Fields.texts(spec.path("accessModes"))),
                spec.path("volumeMode").asText().equals("Block"),
                spec.hasNonNull("selector") ? Fields.selector(spec.path("selector")) : Selector.EVERYTHING);
    }

    public static PersistentVolume volume(JsonNode volume) {
        JsonNode spec = volume.path("spec");
        JsonNode claim = spec.path("claimRef");
        String name = text(volume.path("metadata").path("name"));
        String phase = volume.path("status").path("phase").asText();
        // A released volume still names its old claim, and a new claim of that name cannot have it.
        boolean reserved = claim.isObject() && !phase.equals("Released") && !phase.equals("Failed");
        return new PersistentVolume(
                name,
                Fields.labels(volume),
                PodSpecs.nodeTerms(spec.path("nodeAffinity").path("required")),
                phase.equals("Available"),
                deleting(volume),
                reserved ? new Key(text(claim.path("namespace")), text(claim.path("name"))) : null,
                className(volume),
                text(spec.path("volumeAttributesClassName")),
                bytes(spec.path("capacity").path("storage")),
                Set.copyOf(Fields.texts(spec.path("accessModes"))),
                spec.path("volumeMode").asText().equals("Block"),
                driver(type -> spec.has(type.field()), text(spec.path("csi").path("driver"))),
                spec.path("csi").path("volumeHandle").asText(name));
    }

    public static StorageClass storageClass(JsonNode storageClass) {
        String provisioner = text(storageClass.path("provisioner"));
        return new StorageClass(
                Fields.key(storageClass).name(),
                driver(type -> type.plugin().equals(provisioner), provisioner),
                storageClass.path("volumeBindingMode").asText().equals("WaitForFirstConsumer"),
                Fields.list(
                        storageClass.path("allowedTopologies"),
                        term -> new Selector(Fields.list(
                                term.path("matchLabelExpressions"),
                                label -> new Selector.Requirement(
                                        text(label.path("key")),
                                        Selector.Operator.IN,
                                        Fields.texts(label.path("values")))))));
    }

    public static Csi.Driver driver(JsonNode driver) {
        return new Csi.Driver(driver.path("spec").path("storageCapacity").asBoolean());
    }

    public static Csi.NodeLimits nodeLimits(JsonNode csiNode) {
        return new Csi.NodeLimits(csiNode.path("spec")
                .path("drivers")
                .valueStream()
                .filter(driver -> driver.path("allocatable").hasNonNull("count"))
                .collect(Collectors.toUnmodifiableMap(
                        driver -> text(driver.path("name")),
                        driver -> driver.path("allocatable").path("count").asInt())));
    }

    public static Csi.Capacity capacity(JsonNode capacity) {
        return new Csi.Capacity(
                text(capacity.path("storageClassName")),
                Fields.selector(capacity.path("nodeTopology")),
                bytes(capacity.path(capacity.hasNonNull("maximumVolumeSize") ? "maximumVolumeSize" : "capacity")));
    }

    public static Csi.Attachment attachment(JsonNode attachment) {
        JsonNode spec = attachment.path("spec");
        return new Csi.Attachment(
                text(spec.path("nodeName")),
                text(spec.path("attacher")),
                text(spec.path("source").path("persistentVolumeName")));
    }

    private static String driver(Predicate<Migrated> isType, String otherwise) {
        return MIGRATED.stream()
                .filter(isType)
                .findFirst()
                .map(Migrated::driver)
                .orElse(otherwise);
    }

    private static String className(JsonNode object) {
        JsonNode annotated =
                object.path("metadata").path("annotations").path("volume.beta.kubernetes.io/storage-class");
        return text(annotated.isTextual() ? annotated : object.path("spec").path("storageClassName"));
    }

    private static boolean deleting(JsonNode object) {
        return object.path("metadata").hasNonNull("deletionTimestamp");
    }

    private static long bytes(JsonNode quantity) {
        return quantity.isValueNode() ? Quantity.parse(quantity.asText()).units() : 0;
    }
}
