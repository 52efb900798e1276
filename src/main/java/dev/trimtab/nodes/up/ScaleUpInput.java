package dev.trimtab.nodes.up;

import dev.trimtab.coordination.ExpectedPods;
import dev.trimtab.model.ClusterView;
import dev.trimtab.model.Pod;
import dev.trimtab.nodes.fit.storage.Storage;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * What one decision is made from. Nodes are given by name.
 *
 * @param notStarted nodes that count as upcoming. Copies of their group's template stand in for them in the snapshot
 * @param unready other nodes that are not ready, and so make poor templates
 * @param draining nodes on their way out, whose pods need room elsewhere
 * @param replacement gives a pod the size that it will come back with after an eviction
 */
public record ScaleUpInput(
        ClusterView view,
        Storage storage,
        List<GroupStanding> groups,
        Set<String> notStarted,
        Set<String> unready,
        Set<String> draining,
        UnaryOperator<Pod> replacement,
        List<ExpectedPods> expected,
        Priorities priorities) {

    /** A cluster whose nodes are all ready, and in which nothing is drained or expected. */
    public static ScaleUpInput of(ClusterView view, Storage storage, List<GroupStanding> groups) {
        return new ScaleUpInput(
                view,
                storage,
                groups,
                Set.of(),
                Set.of(),
                Set.of(),
                UnaryOperator.identity(),
                List.of(),
                Priorities.ABSENT);
    }
}
