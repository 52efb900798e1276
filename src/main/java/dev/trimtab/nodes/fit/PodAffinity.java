package dev.trimtab.nodes.fit;

import dev.trimtab.model.Placement;
import dev.trimtab.model.Pod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each term's domain must hold a pod that matches all the terms. The first of a self-attracted set may go anywhere. */
final class PodAffinity implements Filter {
    private final List<Tally> tallies;
    private final boolean matchesItself;

    PodAffinity(Pod pod, Cohort cohort, PodIndex index) {
        List<Placement.PodTerm> terms = pod.spec().placement().affinity();
        Selection wanted = index.select(PodQuery.of(cohort.namespace(), terms));
        tallies = terms.stream()
                .map(term -> wanted.members(index.topology(term.topologyKey())))
                .toList();
        matchesItself = wanted.includes(cohort);
    }

    @Override
    public @Nullable Misfit check(NodeInfo node) {
        boolean first = matchesItself;
        for (Tally tally : tallies) {
            first &= tally.isEmpty();
        }
        for (Tally tally : tallies) {
            String key = tally.topology().key();
            if (first ? node.label(key) == null : tally.near(node) == 0) {
                return new Misfit(Rule.POD_AFFINITY, key);
            }
        }
        return null;
    }
}
