package dev.trimtab.core.cost;

import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.PodUsage;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** What the nodes cost for an hour, by their groups and by the namespaces of their pods. */
public record Costs(Map<String, Cost> byGroup, Map<String, Cost> byNamespace) {

    /** What is idle of a group, no pod requests. What is idle of a namespace, its pods request and do not use. */
    public record Cost(double total, double idle) {
        Cost plus(Cost other) {
            return new Cost(total + other.total, idle + other.idle);
        }
    }

    /** A pod whose use is not known counts as using all that it requests. */
    public static Costs of(ClusterView view, List<PricedNode> nodes) {
        Costs costs = new Costs(new HashMap<>(), new HashMap<>());
        IdentityHashMap<PodSpec, Resources> requested = new IdentityHashMap<>();
        for (PricedNode node : nodes) {
            double unrequested = node.price().perHour();
            for (Pod pod : view.podsOn(node.node().name())) {
                if (!pod.finished()) {
                    Resources requests = requested.computeIfAbsent(pod.spec(), PodSpec::requests);
                    double cost = node.costOf(requests);
                    unrequested -= cost;
                    costs.byNamespace.merge(
                            pod.key().namespace(),
                            new Cost(
                                    cost,
                                    view.plausibleUsage(pod, node.node())
                                            .map(usage -> node.costOf(unused(requests, usage)))
                                            .orElse(0.0)),
                            Cost::plus);
                }
            }
            costs.byGroup.merge(node.group(), new Cost(node.price().perHour(), Math.max(0, unrequested)), Cost::plus);
        }
        return costs;
    }

    private static Resources unused(Resources requests, PodUsage usage) {
        return Resources.of(
                Quantity.millicores(unused(requests.cpuMillis(), usage, PodUsage.ContainerUsage::cpuMillis)),
                Quantity.bytes(unused(requests.memoryBytes(), usage, PodUsage.ContainerUsage::memoryBytes)));
    }

    private static long unused(long requested, PodUsage usage, ToLongFunction<PodUsage.ContainerUsage> used) {
        long left = requested;
        for (PodUsage.ContainerUsage container : usage.containers()) {
            left -= used.applyAsLong(container) < 0 ? requested : used.applyAsLong(container);
        }
        return Math.max(0, left);
    }
}
