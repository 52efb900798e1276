package dev.trimtab.platform.cluster;

import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.platform.cluster.decode.StorageObjects;
import java.util.List;
import java.util.Optional;

/** Keeps a {@link Storage} current. It is ready once every kind has been listed. */
public final class StorageWatch implements Source {
    private static final String GROUP = "storage.k8s.io/v1";
    private static final Kind CLAIM = new Kind("v1", "PersistentVolumeClaim", "persistentvolumeclaims");
    private static final Kind VOLUME = new Kind("v1", "PersistentVolume", "persistentvolumes");
    private static final Kind CLASS = new Kind(GROUP, "StorageClass", "storageclasses");
    private static final Kind DRIVER = new Kind(GROUP, "CSIDriver", "csidrivers");
    private static final Kind NODE = new Kind(GROUP, "CSINode", "csinodes");
    private static final Kind CAPACITY = new Kind(GROUP, "CSIStorageCapacity", "csistoragecapacities");
    private static final Kind ATTACHMENT = new Kind(GROUP, "VolumeAttachment", "volumeattachments");
    public static final List<Kind> KINDS = List.of(CLAIM, VOLUME, CLASS, DRIVER, NODE, CAPACITY, ATTACHMENT);

    private final Storage storage = new Storage();
    private final List<Informer<?>> informers;

    public StorageWatch(Cluster cluster) {
        informers = List.of(
                cluster.watch(Query.all(CLAIM), StorageObjects::claim, storage.claims()),
                cluster.watch(Query.all(VOLUME), StorageObjects::volume, storage.volumes()),
                cluster.watch(Query.all(CLASS), StorageObjects::storageClass, storage.classes()),
                cluster.watch(Query.all(DRIVER), StorageObjects::driver, storage.drivers()),
                cluster.watch(Query.all(NODE), StorageObjects::nodeLimits, storage.nodeLimits()),
                cluster.watch(Query.all(CAPACITY), StorageObjects::capacity, storage.capacities()),
                cluster.watch(Query.all(ATTACHMENT), StorageObjects::attachment, storage.attachments()));
    }

    public Storage storage() {
        return storage;
    }

    @Override
    public Optional<String> waitingFor() {
        return Source.all(informers).waitingFor();
    }
}
