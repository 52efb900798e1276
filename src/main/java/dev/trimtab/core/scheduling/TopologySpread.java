package dev.trimtab.core.scheduling;

import dev.trimtab.core.model.Placement;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Selector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** With the pod in it, a domain may hold at most {@code maxSkew} more matching pods than the emptiest one. */
final class TopologySpread implements Filter {
    private final Placement.Spread constraint;
    private final Topology.Scope scope;
    private final MatchingPodCounts podCounts;
    private final int itself;
    private final FitError skewed;

    TopologySpread(Placement.Spread constraint, Pod pod, PodIndex index) {
        this.constraint = constraint;
        Selector selector = narrowed(constraint, pod.labels());
        // The scheduler counts no pod for an empty selector, although it matches the newcomer.
        Selector counted = selector.requirements().isEmpty() ? Selector.NOTHING : selector;
        scope = scope(constraint, pod.spec().placement());
        Topology topology = index.topology(constraint.topologyKey(), scope);
        podCounts = index.select(PodQuery.in(pod.key().namespace(), counted)).members(topology);
        itself = selector.matches(pod.labels()) ? 1 : 0;
        skewed = new FitError(FilterName.SPREAD, constraint.topologyKey());
    }

    @Override
    public @Nullable FitError check(NodeInfo node) {
        // Earlier rules have refused the nodes that are out of scope for any other reason.
        if (podCounts.topology().domainOf(node) == Topology.NO_DOMAIN) {
            return new FitError(
                    FilterName.SPREAD_KEY, Objects.toString(scope.missingKey(node), constraint.topologyKey()));
        }
        int lowest = podCounts.topology().domains() < constraint.minDomains() ? 0 : podCounts.lowest();
        return podCounts.near(node) + itself - lowest > constraint.maxSkew() ? skewed : null;
    }

    private static Selector narrowed(Placement.Spread constraint, Map<String, String> labels) {
        if (constraint.matchLabelKeys().isEmpty()) {
            return constraint.pods();
        }
        Map<String, String> own = new HashMap<>(labels);
        own.keySet().retainAll(constraint.matchLabelKeys());
        return constraint.pods().and(Selector.matching(own));
    }

    private static Topology.Scope scope(Placement.Spread constraint, Placement placement) {
        Placement selection = constraint.honorNodeAffinity() ? placement : Placement.ANYWHERE;
        return new Topology.Scope(
                placement.spread().stream().map(Placement.Spread::topologyKey).toList(),
                new Placement(
                        selection.nodeSelector(),
                        selection.nodeAffinity(),
                        constraint.honorNodeTaints() ? placement.tolerations() : List.of(),
                        List.of(),
                        List.of(),
                        List.of()),
                constraint.honorNodeTaints());
    }
}
