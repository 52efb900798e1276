package dev.trimtab.scaler.nodes.group;

import dev.trimtab.core.model.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A call to the provider that a pass asks for. Nodes leave through drains instead. */
public sealed interface GroupChange permits ScaleUpOrder, GroupChange.Discard, GroupChange.Lower {
    /** As it was read. */
    NodeGroup group();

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
