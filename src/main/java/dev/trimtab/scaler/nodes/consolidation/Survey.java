package dev.trimtab.scaler.nodes.consolidation;

import dev.trimtab.core.coordination.ExpectedPods;
import dev.trimtab.core.model.Node;
import dev.trimtab.scaler.nodes.drain.Drains;
import dev.trimtab.scaler.nodes.health.ClusterState;
import dev.trimtab.scaler.nodes.scaleup.NodeOffer;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a pass of the node scaler knew, for the planner that works apart from it.
 *
 * @param unneeded the Nodes, by name, that scale-down is about to remove by itself
 */
public record Survey(
        ClusterState cluster,
        Drains.UnderWay underWay,
        Set<String> unneeded,
        List<NodeOffer> offers,
        List<ExpectedPods> expected) {
    boolean leaving(Node node) {
        return underWay.nodes().contains(node.name()) || unneeded.contains(node.name());
    }

    Optional<NodeOffer> offerOf(String group) {
        return offers.stream().filter(offer -> offer.group().equals(group)).findFirst();
    }
}
