package dev.trimtab.nodes.fit;

import dev.trimtab.model.Placement;
import dev.trimtab.model.Pod;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** No pod that a term matches may share its domain. That binds the newcomer's terms and those of the pods in place. */
final class AntiAffinity implements Filter {
    /** The pods that a term matches, and where the pods are that hold it. */
    record Term(Selection matched, Tally holders) {}

    private final List<Tally> avoided = new ArrayList<>(1);
    private final Cohort cohort;

    AntiAffinity(Profile profile) {
        cohort = profile.cohort();
        for (Term term : profile.demand().shuns()) {
            avoided.add(term.matched().members(term.holders().topology()));
        }
    }

    static List<Term> termsOf(Pod pod, PodIndex index) {
        List<Term> terms = new ArrayList<>(0);
        for (Placement.PodTerm term : pod.spec().placement().antiAffinity()) {
            Selection matched = index.select(PodQuery.of(pod.key().namespace(), List.of(term)));
            terms.add(new Term(matched, matched.shunners(index.topology(term.topologyKey()))));
        }
        return List.copyOf(terms);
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

    private static @Nullable Misfit anyNear(List<Tally> tallies, NodeInfo node, Rule rule) {
        for (int i = 0; i < tallies.size(); i++) {
            if (tallies.get(i).near(node) > 0) {
                return new Misfit(rule, tallies.get(i).topology().key());
            }
        }
        return null;
    }
}
