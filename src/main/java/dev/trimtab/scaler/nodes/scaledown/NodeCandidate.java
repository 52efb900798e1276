package dev.trimtab.scaler.nodes.scaledown;

import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.scaler.nodes.group.GroupOptions;
import dev.trimtab.scaler.nodes.health.GroupState;
import dev.trimtab.scaler.nodes.health.Readiness;
import java.util.List;
import java.util.Optional;

/** A node of a managed group on its way through the gates, with what they have found so far. */
final class NodeCandidate {
    final Node node;
    final GroupState group;
    final Readiness readiness;
    final List<Pod> pods;

    /** Known from the fourth gate on. */
    List<Pod> moving = List.of();

    boolean overdrawsBudget;

    NodeCandidate(Node node, GroupState group, Readiness readiness, List<Pod> pods) {
        this.node = node;
        this.group = group;
        this.readiness = readiness;
        this.pods = pods;
    }

    String name() {
        return node.name();
    }

    GroupOptions options() {
        return group.group().options();
    }

    boolean ready() {
        return readiness == Readiness.READY;
    }

    /** The value of the provider's GPU label, on a node that has it. */
    Optional<String> gpuType() {
        return Optional.ofNullable(node.labels().get(group.group().gpuLabel()));
    }
}
