package dev.trimtab.nodes.up;

import dev.trimtab.decision.Decision;
import dev.trimtab.model.Pod;
import dev.trimtab.nodes.group.NodeGroup;
import java.util.List;

/**
 * A request for more nodes in one group.
 *
 * @param group as it was read
 * @param why what they are for, as a clause
 * @param pods those that it serves, real or expected
 * @param decisions {@code TriggeredScaleUp} for each pod that it serves, to be journalled unless the provider refuses
 */
public record ScaleUpOrder(NodeGroup group, int nodes, String why, List<Pod> pods, List<Decision> decisions) {
    public int newTarget() {
        return group.target() + nodes;
    }
}
