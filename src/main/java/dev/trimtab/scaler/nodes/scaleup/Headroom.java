package dev.trimtab.scaler.nodes.scaleup;

import com.google.common.math.LongMath;
import dev.trimtab.core.model.Gpus;
import dev.trimtab.core.model.Node;
import dev.trimtab.scaler.nodes.scaleup.ScaleUpConfig.ClusterLimits;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the cluster's limits still allow. */
final class Headroom {
    static final String MAX_NODES_TOTAL = "max total nodes in cluster reached";

    /** One limit, with the clause that explains it and what a node counts towards it. */
    private static final class Limit {
        private final String reached;
        private final ToLongFunction<Node> cost;
        private long left;

        Limit(String reached, long most, ToLongFunction<Node> cost) {
            this.reached = reached;
            this.left = most;
            this.cost = cost;
        }

        void spend(Node node, int count) {
            left -= count * cost.applyAsLong(node);
        }

        long allows(Node node) {
            long each = cost.applyAsLong(node);
            return each <= 0 ? Integer.MAX_VALUE : Math.max(0, left / each);
        }
    }

    private final List<Limit> limits = new ArrayList<>();

    Headroom(ScaleUpConfig config, List<Node> nodes, List<GroupCandidate> candidates) {
        ClusterLimits most = config.limits();
        if (most.nodes() > 0) {
            limits.add(new Limit(MAX_NODES_TOTAL, most.nodes(), _ -> 1));
        }
        limits.add(new Limit(
                "max cluster cpu limit reached",
                LongMath.saturatedMultiply(most.cores(), 1000),
                node -> node.capacity().cpuMillis()));
        limits.add(new Limit(
                "max cluster memory limit reached",
                LongMath.saturatedMultiply(most.memoryGiB(), 1L << 30),
                node -> node.capacity().memoryBytes()));
        Set<String> gpuLabels = candidates.stream()
                .map(candidate -> candidate.group().gpuLabel())
                .collect(Collectors.toSet());
        new TreeMap<>(most.gpusByType())
                .forEach((type, count) -> limits.add(new Limit(
                        "max cluster " + type + " limit reached", count, node -> gpus(node, gpuLabels, type))));

        Set<String> names = new HashSet<>();
        for (Node node : nodes) {
            names.add(node.name());
            spend(node, 1);
        }
        for (GroupCandidate candidate : candidates) {
            int counted = (int) candidate.group().members().keySet().stream()
                    .filter(names::contains)
                    .count();
            spend(
                    candidate.template().node(),
                    Math.max(candidate.upcoming(), candidate.group().target() - counted));
        }
        limits.add(new Limit(
                "max nodes per scale-up reached",
                config.maxNodesPerScaleUp() > 0 ? config.maxNodesPerScaleUp() : Integer.MAX_VALUE,
                _ -> 1));
    }

    /** Why the group cannot grow, or null if it can. */
    @Nullable
    String refusal(GroupCandidate candidate) {
        if (candidate.unavailable() != null) {
            return candidate.unavailable();
        }
        if (candidate.room() == 0) {
            return "max node group size reached";
        }
        for (Limit limit : limits) {
            if (limit.allows(candidate.template().node()) < candidate.step()) {
                return limit.reached;
            }
        }
        return null;
    }

    /** How many more such nodes the cluster may have. */
    int allows(NodeTemplate template) {
        return (int) limits.stream()
                .mapToLong(limit -> limit.allows(template.node()))
                .min()
                .orElseThrow();
    }

    void spend(Node node, int count) {
        for (Limit limit : limits) {
            limit.spend(node, count);
        }
    }

    private static long gpus(Node node, Set<String> gpuLabels, String type) {
        return gpuLabels.stream().anyMatch(label -> type.equals(node.labels().get(label)))
                ? Gpus.of(node.capacity())
                : 0;
    }
}
