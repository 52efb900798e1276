package dev.trimtab.core.scheduling.storage;

import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Table;
import java.util.List;
import java.util.Optional;

/** The cluster's storage objects. Like the view, it is filled by informers, the simulator or a test. */
public final class Storage {
    private final Table<Claim> claims = new Table<>();
    private final Table<PersistentVolume> volumes = new Table<>();
    private final Table<StorageClass> classes = new Table<>();
    private final Table<Csi.Driver> drivers = new Table<>();
    private final Table<Csi.NodeLimits> nodeLimits = new Table<>();
    private final Table<Csi.Capacity> capacities = new Table<>();
    private final Table<Csi.Attachment> attachments = new Table<>();

    private final Table<PersistentVolume>.Index<String> freeByClass =
            volumes.index(volume -> volume.available() && volume.reservedFor() == null ? volume.storageClass() : null);
    private final Table<PersistentVolume>.Index<Key> byReservation = volumes.index(PersistentVolume::reservedFor);
    private final Table<Csi.Capacity>.Index<String> capacitiesByClass = capacities.index(Csi.Capacity::storageClass);
    private final Table<Csi.Attachment>.Index<String> attachmentsByNode = attachments.index(Csi.Attachment::nodeName);

    public Table<Claim> claims() {
        return claims;
    }

    public Table<PersistentVolume> volumes() {
        return volumes;
    }

    public Table<StorageClass> classes() {
        return classes;
    }

    public Table<Csi.Driver> drivers() {
        return drivers;
    }

    public Table<Csi.NodeLimits> nodeLimits() {
        return nodeLimits;
    }

    public Table<Csi.Capacity> capacities() {
        return capacities;
    }

    public Table<Csi.Attachment> attachments() {
        return attachments;
    }

    public Optional<PersistentVolume> volume(String name) {
        return volumes.get(Key.clusterWide(name));
    }

    public Optional<StorageClass> classOf(Claim claim) {
        return classes.get(Key.clusterWide(claim.storageClass()));
    }

    public Csi.NodeLimits limitsOf(String nodeName) {
        return nodeLimits.get(Key.clusterWide(nodeName)).orElse(Csi.NodeLimits.NONE);
    }

    public List<PersistentVolume> freeVolumes(String storageClass) {
        return freeByClass.get(storageClass);
    }

    public List<PersistentVolume> reservedFor(Claim claim) {
        return byReservation.get(claim.key());
    }

    public List<Csi.Capacity> capacitiesOf(String storageClass) {
        return capacitiesByClass.get(storageClass);
    }

    public List<Csi.Attachment> attachmentsOn(String nodeName) {
        return attachmentsByNode.get(nodeName);
    }
}
