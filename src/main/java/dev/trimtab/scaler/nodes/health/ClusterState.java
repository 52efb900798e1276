package dev.trimtab.scaler.nodes.health;

import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Node;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The nodes and groups in one pass.
 *
 * @param readiness by Node name
 * @param groupsByNode by Node name, for the Nodes of managed groups
 */
public record ClusterState(
        List<Node> nodes,
        Map<String, Readiness> readiness,
        List<GroupState> groups,
        Map<String, GroupState> groupsByNode,
        NodeCounts counts,
        boolean healthy) {

    public GroupState group(String id) {
        return groups.stream()
                .filter(group -> group.id().equals(id))
                .findFirst()
                .orElseThrow();
    }

    /** The cluster's current answer. Nodes are scaled only while its reason is {@code ClusterHealthy}. */
    public Decision describe(boolean scaleUpFromZero, Instant now) {
        String unready = counts.unready() + " of " + nodes.size() + " nodes are unready";
        if (!healthy) {
            return hold(
                            HealthReason.CLUSTER_UNHEALTHY,
                            "Cluster is unhealthy: no node is added or removed while " + unready,
                            now)
                    .asWarning();
        }
        if (!scaleUpFromZero && counts.ready() == 0) {
            return hold(HealthReason.NO_READY_NODES, "No node is ready, and --scale-up-from-zero is false", now)
                    .asWarning();
        }
        return hold(HealthReason.CLUSTER_HEALTHY, "The cluster is healthy: " + unready, now);
    }

    private static Decision hold(HealthReason reason, String message, Instant now) {
        return Decision.hold(now, Scaler.NODES, Decision.wholeScaler(Scaler.NODES), reason, message);
    }

    public Readiness readiness(Node node) {
        return readiness.getOrDefault(node.name(), Readiness.UNREADY);
    }

    /** Whether pods can be moved to it. */
    public boolean lasts(Node node) {
        return readiness(node) == Readiness.READY
                && node.deletion() == null
                && !Interruptions.affect(node, groupOf(node));
    }

    public @Nullable GroupState groupOf(Node node) {
        return groupsByNode.get(node.name());
    }
}
