package dev.trimtab.core.scheduling.storage;

import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Placement;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A PersistentVolume.
 *
 * @param nodeAffinity the required terms, of which one must match; null where there are none
 * @param reservedFor its {@code claimRef}
 * @param driver the CSI driver that attaches it, or empty
 */
public record PersistentVolume(
        String name,
        Map<String, String> labels,
        @Nullable List<Placement.NodeTerm> nodeAffinity,
        boolean available,
        boolean deleting,
        @Nullable Key reservedFor,
        String storageClass,
        String attributesClass,
        long bytes,
        Set<String> accessModes,
        boolean block,
        String driver,
        String handle) {

    /** The scheduler shows a volume's terms only the node's labels, so {@code matchFields} narrows nothing. */
    public boolean reachableFrom(Map<String, String> nodeLabels) {
        if (nodeAffinity == null) {
            return true;
        }
        for (Placement.NodeTerm term : nodeAffinity) {
            boolean empty = term.labels().requirements().isEmpty()
                    && term.fields().requirements().isEmpty();
            if (!empty && term.labels().matches(nodeLabels)) {
                return true;
            }
        }
        return false;
    }
}
