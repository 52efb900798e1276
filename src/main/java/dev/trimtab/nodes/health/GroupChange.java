package dev.trimtab.nodes.health;

import dev.trimtab.model.Node;
import dev.trimtab.nodes.group.ChangeResult;
import dev.trimtab.nodes.group.Instance;
import dev.trimtab.nodes.group.NodeGroup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A call to the provider that a pass asks for. Nodes leave through drains instead. */
public sealed interface GroupChange {
    /** As it was read. */
    NodeGroup group();

    /** The order must be stored before the provider is called, so that the next leader knows of it. */
    record Grow(NodeGroup group, int by, Order order) implements GroupChange {
        /** How many nodes count as ordered after this answer. */
        public int granted(ChangeResult result) {
            return switch (result) {
                case ChangeResult.Done _, ChangeResult.Unknown _ -> by;
                case ChangeResult.Partial partial -> partial.target() - group.target();
                case ChangeResult.Refused _, ChangeResult.Withheld _, ChangeResult.Postponed _ -> 0;
            };
        }
    }

    /** Deletes instances that stand behind none of the known Nodes. Ask for {@link #objection} before sending it. */
    record Discard(NodeGroup group, List<Instance> instances, List<Node> known) implements GroupChange {
        /** Given the Nodes as the API server lists them now, whether the view has missed one that may be these instances. */
        public Optional<ChangeResult> objection(List<Node> current) {
            Map<String, String> providerIds = new HashMap<>();
            known.forEach(node -> providerIds.put(node.uid(), node.providerId()));
            return current.stream()
                    .filter(node -> !node.providerId().equals(providerIds.get(node.uid())))
                    .findFirst()
                    .map(node -> ChangeResult.conflict("Node " + node.name() + " has only just registered"));
        }
    }

    /** Gives up orders that no instance backs. */
    record Lower(NodeGroup group, int by) implements GroupChange {}
}
