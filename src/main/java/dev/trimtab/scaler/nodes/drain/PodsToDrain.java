package dev.trimtab.scaler.nodes.drain;

import dev.trimtab.core.model.Pod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node's pods by what a drain does with them. Mirror pods and those that are over are left out.
 *
 * @param moving evicted and waited for; each needs a place on another node
 * @param leaving terminating or being replaced already, and only waited for
 * @param daemons evicted at best effort, where the flags say so
 * @param expendable evicted at best effort
 * @param blocker the first by name of those that keep the node
 */
public record PodsToDrain(
        List<Pod> moving,
        List<Pod> leaving,
        List<Pod> daemons,
        List<Pod> expendable,
        @Nullable Blocker blocker) {
    public boolean empty() {
        return moving.isEmpty() && leaving.isEmpty();
    }
}
