package dev.trimtab.scaler.nodes.health;

import java.util.Collection;
import java.util.Collections;

/**
 * Nodes by state, of one group or of the cluster.
 *
 * @param unready includes those that only lack their GPUs
 * @param unregistered instances that have no Node yet and still have time
 */
public record NodeCounts(
        int ready,
        int notStarted,
        int unready,
        int resourceUnready,
        int beingDeleted,
        int unregistered,
        int longUnregistered) {

    static NodeCounts of(Collection<Readiness> nodes, int unregistered, int longUnregistered) {
        int resourceUnready = Collections.frequency(nodes, Readiness.RESOURCE_UNREADY);
        return new NodeCounts(
                Collections.frequency(nodes, Readiness.READY),
                Collections.frequency(nodes, Readiness.NOT_STARTED),
                Collections.frequency(nodes, Readiness.UNREADY) + resourceUnready,
                resourceUnready,
                Collections.frequency(nodes, Readiness.BEING_DELETED),
                unregistered,
                longUnregistered);
    }

    public int registered() {
        return ready + notStarted + unready + beingDeleted;
    }
}
