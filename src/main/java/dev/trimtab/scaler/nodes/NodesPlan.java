package dev.trimtab.scaler.nodes;

import dev.trimtab.core.decision.Decision;
import dev.trimtab.scaler.nodes.drain.Drain;
import dev.trimtab.scaler.nodes.group.GroupChange;
import dev.trimtab.scaler.nodes.health.ClusterState;
import dev.trimtab.scaler.nodes.scaledown.SoftTaints;
import java.util.List;
import java.util.Set;

/**
 * What one pass decided.
 *
 * @param changes calls to the provider, each of whose results must come back through {@link NodeScaler#answer}
 * @param drains new ones, each to be stepped until it is over
 */
public record NodesPlan(
        List<Decision> decisions,
        List<GroupChange> changes,
        List<Drain> drains,
        List<SoftTaints.Change> softTaints,
        Status status) {

    /**
     * What the status ConfigMap and the metrics show.
     *
     * @param unneeded the Nodes whose clocks run, by name
     */
    public record Status(ClusterState cluster, Set<String> unneeded, boolean inCooldown, int unschedulablePods) {}
}
