package dev.trimtab.core.scheduling;

import dev.trimtab.core.model.Placement;
import dev.trimtab.core.model.Pod;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** No pod that a term matches may share its domain. That binds the newcomer's terms and those of the pods in place. */
final class AntiAffinity implements Filter {
    /** The pods that a term matches, and where the pods are that hold it. */
    record Term(MatchedPods matched, MatchingPodCounts holders) {}

    private final List<MatchingPodCounts> avoided = new ArrayList<>(1);
    private final LabelGroup group;

    AntiAffinity(PodProfile profile) {
        group = profile.group();
        for (Term term : profile.demand().shuns()) {
            avoided.add(term.matched().members(term.holders().topology()));
        }
    }

    static List<Term> termsOf(Pod pod, PodIndex index) {
        List<Term> terms = new ArrayList<>(0);
        for (Placement.PodTerm term : pod.spec().placement().antiAffinity()) {
            MatchedPods matched = index.select(PodQuery.of(pod.key().namespace(), List.of(term)));
            terms.add(new Term(matched, matched.shunners(index.topology(term.topologyKey()))));
        }
        return List.copyOf(terms);
    }

    @Override
    public @Nullable FitError check(NodeInfo node) {
        FitError fitError = anyNear(avoided, node, FilterName.ANTI_AFFINITY);
        List<MatchedPods> selections = group.selections();
        for (int i = 0; fitError == null && i < selections.size(); i++) {
            fitError = anyNear(selections.get(i).shunners(), node, FilterName.EXISTING_ANTI_AFFINITY);
        }
        return fitError;
    }

    private static @Nullable FitError anyNear(List<MatchingPodCounts> podCountsByKey, NodeInfo node, FilterName rule) {
        for (int i = 0; i < podCountsByKey.size(); i++) {
            if (podCountsByKey.get(i).near(node) > 0) {
                return new FitError(rule, podCountsByKey.get(i).topology().key());
            }
        }
        return null;
    }
}
