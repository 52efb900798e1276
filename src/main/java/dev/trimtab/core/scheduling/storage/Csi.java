package dev.trimtab.core.scheduling.storage;

import dev.trimtab.core.model.Selector;
import java.util.Map;

/** The objects through which CSI drivers inform the scheduler. */
public final class Csi {
    private Csi() {}

    public record Driver(boolean reportsCapacity) {}

    /** A CSINode: how many volumes each driver can attach. A driver that is not named has no limit. */
    public record NodeLimits(Map<String, Integer> byDriver) {
        public static final NodeLimits NONE = new NodeLimits(Map.of());
    }

    /** A CSIStorageCapacity: the largest volume that can be made for the selected nodes. */
    public record Capacity(String storageClass, Selector nodes, long largestBytes) {}

    /** A VolumeAttachment, which holds a slot even after its pod has gone. */
    public record Attachment(String nodeName, String driver, String volumeName) {}
}
