package dev.trimtab.scaler.nodes.drain;

import dev.trimtab.core.model.Node;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that are deleted in one call, once all of them are empty. Most go alone; a group that must have all of its
 * nodes or none goes as one. If one drain gives up before the call, all do.
 */
final class DeletionBatch {
    private final List<Removal> members;
    private final Set<String> emptied = new HashSet<>();
    private @Nullable String broken;
    private @Nullable ChangeResult result;

    DeletionBatch(List<Removal> members) {
        this.members = members;
    }

    List<Removal> members() {
        return members;
    }

    boolean includes(Node node) {
        return members.stream().anyMatch(member -> member.node().name().equals(node.name()));
    }

    /** Returns whether all are empty now. */
    synchronized boolean arrive(Node node) {
        emptied.add(node.name());
        return emptied.size() == members.size();
    }

    synchronized void checkWhole() {
        if (broken != null) {
            throw new Abort(broken, Abort.Blame.NOBODY);
        }
    }

    /** Makes the call unless another member has. The preparation may throw {@link Abort}, and gives the group. */
    synchronized ChangeResult delete(Supplier<NodeGroup> preparation, NodeApi api) {
        if (result == null) {
            checkWhole();
            NodeGroup group = preparation.get();
            result = new ChangeResult.Unknown("the call to the provider failed");
            result = api.delete(group, members.stream().map(Removal::instance).toList());
        }
        return result;
    }

    /** Returns the provider's answer if it is too late to give up. */
    synchronized Optional<ChangeResult> giveUp(Node node) {
        if (result == null && broken == null) {
            broken = "its group loses all nodes or none, and node " + node.name() + " stays";
        }
        return Optional.ofNullable(result);
    }
}
