package dev.trimtab.tools.simulation.world;

import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.PodDisruptionBudget;
import dev.trimtab.tools.simulation.scenario.ScenarioObjects;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The disruption controller, and the Eviction API's check. */
final class Budgets {
    private record Guard(ScenarioObjects.Budget budget, List<App> apps) {
        /** Negative while the budget is already broken. */
        int spare() {
            return apps.stream().mapToInt(App::ready).sum() - desired();
        }

        int desired() {
            int expected = apps.stream().mapToInt(app -> app.replicas).sum();
            int portion = budget.portion().roundedUp(expected);
            return budget.minimum() ? portion : Math.max(0, expected - portion);
        }

        boolean evictsUnready() {
            return budget.alwaysAllow() || (desired() > 0 && spare() >= 0);
        }
    }

    private final Store store;
    private final List<Guard> guards = new ArrayList<>();
    private final Map<App, List<Guard>> byApp = new HashMap<>();

    Budgets(Store store, List<ScenarioObjects.Budget> budgets) {
        this.store = store;
        for (ScenarioObjects.Budget budget : budgets) {
            guards.add(new Guard(
                    budget,
                    store.apps.values().stream()
                            .filter(app -> app.ref()
                                            .key()
                                            .namespace()
                                            .equals(budget.key().namespace())
                                    && budget.selector().matches(app.template.labels()))
                            .toList()));
            guards.getLast()
                    .apps()
                    .forEach(app ->
                            byApp.computeIfAbsent(app, _ -> new ArrayList<>()).add(guards.getLast()));
        }
    }

    void publish(App changed) {
        for (Guard guard : byApp.getOrDefault(changed, List.of())) {
            Key key = guard.budget().key();
            store.view
                    .budgets()
                    .put(
                            key,
                            new PodDisruptionBudget(
                                    key,
                                    guard.budget().selector(),
                                    Math.max(0, guard.spare()),
                                    guard.desired(),
                                    guard.evictsUnready()));
        }
    }

    Optional<String> objection(Replica replica) {
        List<Guard> covering = replica.pod.bound() ? byApp.getOrDefault(replica.app, List.of()) : List.of();
        if (covering.size() > 1) {
            return Optional.of("the pod has more than one PodDisruptionBudget");
        }
        return covering.stream()
                .filter(guard -> guard.spare() < 1 && (replica.pod.ready() || !guard.evictsUnready()))
                .findFirst()
                .map(guard -> "it would violate the disruption budget "
                        + guard.budget().key());
    }
}
