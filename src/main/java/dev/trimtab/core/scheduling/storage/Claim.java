package dev.trimtab.core.scheduling.storage;

import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Selector;
import java.util.Set;

/**
 * A PersistentVolumeClaim.
 *
 * @param ownerUid its controller's, or empty
 * @param unusable whether it is being deleted or has lost its volume
 * @param bound whether the volume controller has finished binding it to {@code volumeName}
 * @param selectedNode where the scheduler has asked for it to be provisioned, or empty
 */
public record Claim(
        Key key,
        String ownerUid,
        boolean unusable,
        String volumeName,
        boolean bound,
        String selectedNode,
        String storageClass,
        String attributesClass,
        long bytes,
        Set<String> accessModes,
        boolean block,
        Selector selector) {

    /** Whether pods on two nodes can mount it at once. */
    public boolean shared() {
        return accessModes.contains("ReadWriteMany") || accessModes.equals(Set.of("ReadOnlyMany"));
    }

    public boolean forOnePod() {
        return accessModes.contains("ReadWriteOncePod");
    }
}
