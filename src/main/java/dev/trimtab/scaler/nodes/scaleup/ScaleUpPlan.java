package dev.trimtab.scaler.nodes.scaleup;

import dev.trimtab.core.coordination.NodeShapes;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.scheduling.Snapshot;
import dev.trimtab.scaler.nodes.group.ScaleUpOrder;
import java.util.List;

/**
 * One decision. If an order is refused, mark its group unavailable and plan again.
 *
 * @param orders at most one for each group
 * @param decisions for each waiting pod that no order serves, each source of expected pods, and the priority ConfigMap
 * @param snapshot the cluster with waiting and expected pods in their places, for scale-down. Those pods are not
 *     {@code bound()}: they need room, but there is nothing to evict. Upcoming and ordered nodes are its templates
 * @param shapes of the groups that can grow
 * @param offers of every group that has a template, the smallest group first
 * @param maxNodesTotalReached whether {@code --max-nodes-total} keeps some pod from its node
 */
public record ScaleUpPlan(
        List<ScaleUpOrder> orders,
        List<Decision> decisions,
        Snapshot snapshot,
        List<NodeShapes.Shape> shapes,
        List<NodeOffer> offers,
        boolean maxNodesTotalReached) {}
