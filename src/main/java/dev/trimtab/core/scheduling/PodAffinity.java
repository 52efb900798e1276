package dev.trimtab.core.scheduling;

import dev.trimtab.core.model.Placement;
import dev.trimtab.core.model.Pod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each term's domain must hold a pod that matches all the terms. The first of a self-attracted set may go anywhere. */
final class PodAffinity implements Filter {
    private final List<MatchingPodCounts> podCountsByKey;
    private final boolean matchesItself;

    PodAffinity(Pod pod, LabelGroup group, PodIndex index) {
        List<Placement.PodTerm> terms = pod.spec().placement().affinity();
        MatchedPods wanted = index.select(PodQuery.of(group.namespace(), terms));
        podCountsByKey = terms.stream()
                .map(term -> wanted.members(index.topology(term.topologyKey())))
                .toList();
        matchesItself = wanted.includes(group);
    }

    @Override
    public @Nullable FitError check(NodeInfo node) {
        boolean first = matchesItself;
        for (MatchingPodCounts podCounts : podCountsByKey) {
            first &= podCounts.isEmpty();
        }
        for (MatchingPodCounts podCounts : podCountsByKey) {
            String key = podCounts.topology().key();
            if (first ? node.label(key) == null : podCounts.near(node) == 0) {
                return new FitError(FilterName.POD_AFFINITY, key);
            }
        }
        return null;
    }
}
