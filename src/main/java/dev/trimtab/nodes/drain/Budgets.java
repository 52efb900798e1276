package dev.trimtab.nodes.drain;

import dev.trimtab.model.ClusterView;
import dev.trimtab.model.Key;
import dev.trimtab.model.Pod;
import dev.trimtab.model.PodDisruptionBudget;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What PodDisruptionBudgets still allow, as one simulation spends them. */
public final class Budgets {
    private record Labelled(String namespace, Map<String, String> labels) {}

    private final ClusterView view;
    private final Map<Labelled, List<PodDisruptionBudget>> covering = new HashMap<>();
    private final Map<Key, Integer> spent = new HashMap<>();

    public Budgets(ClusterView view) {
        this.view = view;
    }

    boolean cover(Pod pod) {
        return !covering(pod).isEmpty();
    }

    Optional<PodDisruptionBudget> exhaustedFor(Pod pod) {
        return covering(pod).stream().filter(budget -> left(budget) < 1).findFirst();
    }

    /** Returns whether that overdraws a budget, so that the drain would have to wait for replacements. */
    public boolean spend(List<Pod> pods) {
        boolean overdrawn = false;
        for (Pod pod : pods) {
            for (PodDisruptionBudget budget : covering(pod)) {
                overdrawn |= left(budget) < 1;
                spent.merge(budget.key(), 1, Integer::sum);
            }
        }
        return overdrawn;
    }

    private int left(PodDisruptionBudget budget) {
        return budget.disruptionsAllowed() - spent.getOrDefault(budget.key(), 0);
    }

    private List<PodDisruptionBudget> covering(Pod pod) {
        return view.budgets().size() == 0
                ? List.of()
                : covering.computeIfAbsent(
                        new Labelled(pod.key().namespace(), pod.labels()),
                        key -> view.budgetsIn(key.namespace()).stream()
                                .filter(budget -> budget.covers(pod))
                                .toList());
    }
}
