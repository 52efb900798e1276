package dev.trimtab.scaler.nodes.group;

import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Pod;
import java.time.Instant;
import java.util.List;

/**
 * A request for more nodes in one group, from the plan to the provider.
 *
 * @param group as it was read
 * @param why what they are for, as a clause
 * @param pods those that it serves, real or expected
 * @param decisions {@code TriggeredScaleUp} for each pod that it serves, to be journalled unless the provider refuses
 * @param replacement whether the nodes take the place of others, so that the cluster does not grow
 */
public record ScaleUpOrder(
        NodeGroup group,
        int nodes,
        String why,
        List<Pod> pods,
        List<Decision> decisions,
        boolean replacement,
        Instant placed)
        implements GroupChange {
    public int newTarget() {
        return group.target() + nodes;
    }

    /** What must be stored before the provider is called, so that the next leader knows of it. */
    public StoredOrder stored() {
        return new StoredOrder(group.id(), newTarget(), placed);
    }

    /** How many nodes count as ordered after this answer. */
    public int granted(ChangeResult result) {
        return switch (result) {
            case ChangeResult.Done _, ChangeResult.Unknown _ -> nodes;
            case ChangeResult.Partial partial -> partial.target() - group.target();
            case ChangeResult.Refused _, ChangeResult.Withheld _, ChangeResult.Postponed _ -> 0;
        };
    }
}
