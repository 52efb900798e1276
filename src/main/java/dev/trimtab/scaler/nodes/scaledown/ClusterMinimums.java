package dev.trimtab.scaler.nodes.scaledown;

import dev.trimtab.core.model.Gpus;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Resources;
import dev.trimtab.scaler.nodes.drain.Drains;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.health.ClusterState;
import dev.trimtab.scaler.nodes.health.GroupState;
import dev.trimtab.scaler.nodes.health.Readiness;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gate 6: the group and the cluster stay above their floors, with every removal under way or just picked counted. */
final class ClusterMinimums implements Gate {
    static final String NAME = "floors";

    private final DownConfig.Minimums minimums;
    private final Map<String, Integer> staying = new HashMap<>();
    private final Map<String, Long> gpus = new HashMap<>();
    private long milliCores;
    private long memory;

    ClusterMinimums(DownConfig.Minimums minimums, ClusterState cluster, Drains.UnderWay underWay) {
        this.minimums = minimums;
        for (Node node : cluster.nodes()) {
            if (!underWay.nodes().contains(node.name()) && cluster.readiness(node) != Readiness.BEING_DELETED) {
                count(node, cluster.groupOf(node), 1);
            }
        }
        // Nodes that are only on order do not make up the minimum, and neither do those that the target has let go.
        cluster.groups()
                .forEach(group ->
                        staying.merge(group.id(), group.group().target() - underWay.leaving(group.id()), Math::min));
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public GateResult check(NodeCandidate candidate) {
        NodeGroup group = candidate.group.group();
        if (group.shrinkHold() != null || candidate.group.changingSince() != null) {
            return GateResult.blocked(
                    KeepReason.NODE_GROUP_UNAVAILABLE,
                    "is unneeded, but its group may not shrink: "
                            + Objects.requireNonNullElse(group.shrinkHold(), "a change of its size is under way"));
        }

        if (staying.getOrDefault(group.id(), 0) <= group.min()) {
            return GateResult.blocked(
                            KeepReason.NODE_GROUP_MIN_SIZE_REACHED,
                            "is unneeded, but without it group " + group.id()
                                    + " would have fewer nodes than its minimum of " + group.min())
                    .with("min", group.min());
        }
        Resources capacity = candidate.node.capacity();
        if (milliCores - capacity.cpuMillis() < minimums.cores() * 1000) {
            return below("--cores-total");
        }
        if (memory - capacity.memoryBytes() < minimums.memoryBytes()) {
            return below("--memory-total");
        }
        return candidate
                .gpuType()
                .filter(type -> gpus.getOrDefault(type, 0L) - Gpus.of(capacity)
                        < minimums.gpus().getOrDefault(type, 0L))
                .map(_ -> below("--gpu-total"))
                .orElse(GateResult.PASS);
    }

    void take(NodeCandidate candidate) {
        count(candidate.node, candidate.group, -1);
    }

    private void count(Node node, @Nullable GroupState group, int sign) {
        milliCores += sign * node.capacity().cpuMillis();
        memory += sign * node.capacity().memoryBytes();
        if (group != null) {
            staying.merge(group.id(), sign, Integer::sum);
            String type = node.labels().get(group.group().gpuLabel());
            if (type != null) {
                gpus.merge(type, sign * Gpus.of(node.capacity()), Long::sum);
            }
        }
    }

    private static GateResult below(String flag) {
        return GateResult.blocked(
                KeepReason.MINIMAL_RESOURCE_LIMIT_EXCEEDED,
                "is unneeded, but without it the cluster would be below the minimum of " + flag);
    }
}
