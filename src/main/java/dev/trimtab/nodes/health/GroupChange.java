package dev.trimtab.nodes.health;

import dev.trimtab.nodes.group.Instance;
import dev.trimtab.nodes.group.NodeGroup;
import java.util.List;

/** A call to the provider that a pass asks for. Nodes leave through drains instead. */
public sealed interface GroupChange {
    /** As it was read. */
    NodeGroup group();

    /** The order must be stored before the provider is called, so that the next leader knows of it. */
    record Grow(NodeGroup group, int by, Order order) implements GroupChange {}

    /** Deletes instances that never became Nodes. */
    record Discard(NodeGroup group, List<Instance> instances) implements GroupChange {}

    /** Gives up orders that no instance backs. */
    record Lower(NodeGroup group, int by) implements GroupChange {}
}
