package dev.trimtab.core.scheduling;

import dev.trimtab.core.model.Placement;
import dev.trimtab.core.model.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Which pods a rule is about: those that match every clause. */
record PodQuery(List<Clause> clauses) {
    record Clause(
            Selector pods,
            List<String> namespaces,
            @Nullable Selector namespaceSelector) {}

    static PodQuery in(String namespace, Selector pods) {
        return new PodQuery(List.of(new Clause(pods, List.of(namespace), null)));
    }

    static PodQuery of(String ownNamespace, List<Placement.PodTerm> terms) {
        List<Clause> clauses = new ArrayList<>(terms.size());
        for (Placement.PodTerm term : terms) {
            boolean own = term.namespaces().isEmpty() && term.namespaceSelector() == null;
            clauses.add(
                    new Clause(term.pods(), own ? List.of(ownNamespace) : term.namespaces(), term.namespaceSelector()));
        }
        return new PodQuery(clauses);
    }

    boolean matches(LabelGroup group, Function<String, Map<String, String>> namespaceLabels) {
        for (Clause clause : clauses) {
            Selector selector = clause.namespaceSelector();
            boolean inScope = clause.namespaces().contains(group.namespace())
                    || (selector != null && selector.matches(namespaceLabels.apply(group.namespace())));
            if (!inScope || !clause.pods().matches(group.labels())) {
                return false;
            }
        }
        return true;
    }

    /** The requirements that name label values, by any of which the matching pods can be looked up. */
    List<Selector.Requirement> anchors() {
        List<Selector.Requirement> anchors = new ArrayList<>();
        for (Clause clause : clauses) {
            for (Selector.Requirement requirement : clause.pods().requirements()) {
                if (requirement.operator() == Selector.Operator.IN) {
                    anchors.add(requirement);
                }
            }
        }
        return anchors;
    }
}
