package dev.trimtab.scaler.nodes.scaledown;

import dev.trimtab.scaler.nodes.drain.DrainMarks;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.health.Readiness;

/** Gate 2: the node's group can be read, and is larger than its minimum. */
final class GroupAboveMinimum implements Gate {
    static final String NAME = "candidate";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public GateResult check(NodeCandidate candidate) {
        NodeGroup group = candidate.group.group();
        Instance instance = group.members().get(candidate.name());
        if (candidate.readiness == Readiness.BEING_DELETED
                || candidate.node.deletion() != null
                || DrainMarks.ofDrain(candidate.node)) {
            return GateResult.blocked(KeepReason.CURRENTLY_BEING_DELETED, "is being deleted already");
        }
        if (group.problem() != null) {
            return GateResult.blocked(
                    KeepReason.NODE_GROUP_UNAVAILABLE, "stays while its group cannot be read: " + group.problem());
        }
        if (instance == null || instance.state() == Instance.State.UNKNOWN) {
            return GateResult.blocked(
                    KeepReason.NODE_GROUP_UNAVAILABLE,
                    "stays while the provider reports its machine in an unknown state");
        }
        if (group.target() <= group.min()) {
            return GateResult.blocked(
                            KeepReason.NODE_GROUP_MIN_SIZE_REACHED,
                            "stays because group " + group.id() + " is at its minimum size of " + group.min())
                    .with("target", group.target())
                    .with("min", group.min());
        }
        return GateResult.PASS;
    }
}
