package dev.trimtab.platform.cluster;

import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.platform.cluster.decode.StorageObjects;
import java.util.List;
import java.util.Optional;

/** Keeps a {@link Storage} current. It is ready once every kind has been listed. */
public final class StorageWatch implements Source {
    private static final String GROUP = "storage.k8s.io/v1";

    private final Storage storage = new Storage();
    private final List<Informer<?>> informers;

    public StorageWatch(Cluster cluster) {
        informers = List.of(
                cluster.watch(
                        all("v1", "PersistentVolumeClaim", "persistentvolumeclaims"),
                        StorageObjects::claim,
                        storage.claims()),
                cluster.watch(
                        all("v1", "PersistentVolume", "persistentvolumes"), StorageObjects::volume, storage.volumes()),
                cluster.watch(
                        all(GROUP, "StorageClass", "storageclasses"), StorageObjects::storageClass, storage.classes()),
                cluster.watch(all(GROUP, "CSIDriver", "csidrivers"), StorageObjects::driver, storage.drivers()),
                cluster.watch(all(GROUP, "CSINode", "csinodes"), StorageObjects::nodeLimits, storage.nodeLimits()),
                cluster.watch(
                        all(GROUP, "CSIStorageCapacity", "csistoragecapacities"),
                        StorageObjects::capacity,
                        storage.capacities()),
                cluster.watch(
                        all(GROUP, "VolumeAttachment", "volumeattachments"),
                        StorageObjects::attachment,
                        storage.attachments()));
    }

    public Storage storage() {
        return storage;
    }

    @Override
    public Optional<String> waitingFor() {
        return Source.all(informers).waitingFor();
    }

    private static Query all(String apiVersion, String kind, String plural) {
        return Query.all(new Kind(apiVersion, kind, plural));
    }
}
