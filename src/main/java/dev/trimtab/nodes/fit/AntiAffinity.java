package dev.trimtab.nodes.fit;

import dev.trimtab.model.Placement;
import dev.trimtab.model.Pod;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** No pod that a term matches may share its domain. That binds the newcomer's terms and those of the pods in place. */
final class AntiAffinity implements Filter {
    private final List<Tally> avoided = new ArrayList<>(1);
    private final Cohort cohort;

    AntiAffinity(Pod pod, Cohort cohort, PodIndex index) {
        this.cohort = cohort;
        for (Placement.PodTerm term : pod.spec().placement().antiAffinity()) {
            avoided.add(matchedBy(term, pod, index).members(index.topology(term.topologyKey())));
        }
    }

    /** The tallies in which this pod, once placed, is counted as keeping others away. */
    static List<Tally> heldBy(Pod pod, PodIndex index) {
        List<Placement.PodTerm> terms = pod.spec().placement().antiAffinity();
        return terms.isEmpty()
                ? List.of()
                : terms.stream()
                        .map(term -> matchedBy(term, pod, index).shunners(index.topology(term.topologyKey())))
                        .toList();
    }

    @Override
    public @Nullable Misfit check(NodeInfo node) {
        Misfit misfit = anyNear(avoided, node, Rule.ANTI_AFFINITY);
        List<Selection> selections = cohort.selections();
        for (int i = 0; misfit == null && i < selections.size(); i++) {
            misfit = anyNear(selections.get(i).shunners(), node, Rule.EXISTING_ANTI_AFFINITY);
        }
        return misfit;
    }

    private static Selection matchedBy(Placement.PodTerm term, Pod holder, PodIndex index) {
        return index.select(PodQuery.of(holder.key().namespace(), List.of(term)));
    }

    private static @Nullable Misfit anyNear(List<Tally> tallies, NodeInfo node, Rule rule) {
        for (int i = 0; i < tallies.size(); i++) {
            if (tallies.get(i).anyNear(node)) {
                return new Misfit(rule, tallies.get(i).topology().key());
            }
        }
        return null;
    }
}
