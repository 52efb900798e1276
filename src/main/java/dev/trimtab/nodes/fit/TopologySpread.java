package dev.trimtab.nodes.fit;

import dev.trimtab.model.Placement;
import dev.trimtab.model.Pod;
import dev.trimtab.model.Selector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** With the pod in it, a domain may hold at most {@code maxSkew} more matching pods than the emptiest one. */
final class TopologySpread implements Filter {
    private final Placement.Spread constraint;
    private final Topology.Scope scope;
    private final Tally tally;
    private final int itself;
    private final Misfit skewed;

    TopologySpread(Placement.Spread constraint, Pod pod, PodIndex index) {
        this.constraint = constraint;
        Selector selector = narrowed(constraint, pod.labels());
        // The scheduler counts no pod for an empty selector, although it matches the newcomer.
        Selector counted = selector.requirements().isEmpty() ? Selector.NOTHING : selector;
        scope = scope(constraint, pod.spec().placement());
        Topology topology = index.topology(constraint.topologyKey(), scope);
        tally = index.select(PodQuery.in(pod.key().namespace(), counted)).members(topology);
        itself = selector.matches(pod.labels()) ? 1 : 0;
        skewed = new Misfit(Rule.SPREAD, constraint.topologyKey());
    }

    @Override
    public @Nullable Misfit check(NodeInfo node) {
        // Earlier rules have refused the nodes that are out of scope for any other reason.
        if (tally.topology().domainOf(node) == Topology.NO_DOMAIN) {
            return new Misfit(Rule.SPREAD_KEY, Objects.toString(scope.missingKey(node), constraint.topologyKey()));
        }
        int lowest = tally.topology().domains() < constraint.minDomains() ? 0 : tally.lowest();
        return tally.near(node) + itself - lowest > constraint.maxSkew() ? skewed : null;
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
