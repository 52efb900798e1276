package dev.trimtab.runtime;

import com.google.common.collect.Sets;
import dev.trimtab.core.cost.Costs;
import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.cost.PricedNode;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Source;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.platform.reporting.Gauges;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Exports what each node group and each namespace costs. */
final class CostMetrics implements Runnable {
    private static final Duration INTERVAL = Duration.ofMinutes(1);

    /** Unless a scaler polls usage more often. */
    private static final Duration USAGE_INTERVAL = Duration.ofMinutes(5);

    private record Family(String label, Gauges total, Gauges idle, Set<String> shown) {
        void show(Map<String, Costs.Cost> costs) {
            Sets.difference(shown, costs.keySet())
                    .forEach(gone -> Stream.of(total, idle).forEach(gauges -> gauges.drop(label, gone)));
            shown.clear();
            shown.addAll(costs.keySet());
            costs.forEach((name, cost) -> {
                total.set(cost.total(), label, name);
                idle.set(cost.idle(), label, name);
            });
        }
    }

    private final ScalerContext context;
    private final PriceList prices;
    private final Family groups;
    private final Family namespaces;
    private final Gauges estimated;
    private Instant next = Instant.MIN;
    private List<PricedNode> last = List.of();

    CostMetrics(ScalerContext context, PriceList prices) {
        this.context = context;
        this.prices = prices;
        groups = family("node_group", "What the group's nodes cost", "The part that no pod requests");
        namespaces =
                family("namespace", "What the requests of the namespace's pods cost", "The part that they do not use");
        estimated = new Gauges(
                context.metrics(), "trimtab_nodes_with_estimated_price", "The nodes whose price is only an estimate");
        context.usage()
                .neededWhile(
                        () -> true,
                        () -> context.cluster()
                                .view()
                                .usage()
                                .polled()
                                .plus(USAGE_INTERVAL)
                                .isBefore(context.clock().instant()));
    }

    /** A change of the nodes or of their prices shows at once. */
    @Override
    public void run() {
        Cluster cluster = context.cluster();
        if (Source.all(List.of(cluster.pods(), cluster.nodes())).waitingFor().isPresent()) {
            return;
        }
        Instant now = context.clock().instant();
        List<PricedNode> nodes = cluster.nodes().all().stream()
                .map(node -> context.coordination().inGroup(node).orElseGet(() -> PricedNode.byLabels(node, prices)))
                .toList();
        if (!now.isBefore(next) || !nodes.equals(last)) {
            next = now.plus(INTERVAL);
            last = nodes;
            Costs costs = Costs.of(cluster.view(), nodes);
            groups.show(costs.byGroup());
            namespaces.show(costs.byNamespace());
            long guesses =
                    nodes.stream().filter(node -> node.price().estimated()).count();
            estimated.set((double) guesses);
            context.dashboard().show(costs, guesses > 0);
        }
    }

    private Family family(String label, String total, String idle) {
        return new Family(
                label,
                new Gauges(context.metrics(), "trimtab_" + label + "_cost_per_hour", total),
                new Gauges(context.metrics(), "trimtab_" + label + "_idle_cost_per_hour", idle),
                new HashSet<>());
    }
}
