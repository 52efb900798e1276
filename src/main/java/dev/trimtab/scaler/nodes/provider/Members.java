package dev.trimtab.scaler.nodes.provider;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.model.Node;
import dev.trimtab.scaler.nodes.group.Instance;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Matches Nodes with instances, for the providers whose ids are exact. */
public final class Members {
    private Members() {}

    /**
     * By Node name. Of two Nodes with one provider id only the younger is a member: the older is left over from
     * before the machine registered again, and deleting it for being empty would take the other's pods down.
     */
    public static Map<String, Instance> byProviderId(List<Node> nodes, Map<String, Instance> instances) {
        Map<String, Node> youngest = new HashMap<>();
        for (Node node : nodes) {
            if (instances.containsKey(node.providerId())) {
                youngest.merge(
                        node.providerId(), node, (one, other) -> one.created().isAfter(other.created()) ? one : other);
            }
        }
        return youngest.values().stream()
                .collect(Collectors.toMap(Node::name, node -> requireNonNull(instances.get(node.providerId()))));
    }
}
