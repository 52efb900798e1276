package dev.trimtab.scaler.nodes.scaleup;

import dev.trimtab.core.model.Node;
import dev.trimtab.core.scheduling.Snapshot;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Decides which groups grow. Between calls it remembers templates and which pod waits for which node; losing that memory is safe. For one thread. */
public final class ScaleUp {
    private final ScaleUpConfig config;
    private final RandomGenerator random;
    private final NodeTemplates templates;
    private final UpcomingAssignments upcoming = new UpcomingAssignments();

    public ScaleUp(ScaleUpConfig config, RandomGenerator random) {
        this.config = config;
        this.random = random;
        this.templates = new NodeTemplates(config);
    }

    /** Each phase gets the room that those before it have left. */
    public ScaleUpPlan plan(ScaleUpInput input, Instant now) {
        // Expendable pods make way only for pods that preempt, and the scheduler nominates those.
        boolean roomIsTaken = input.view().unboundPods().stream()
                .anyMatch(pod -> pod.unschedulable() && !pod.spec().preempts() && !config.expendable(pod));
        int lowest = roomIsTaken ? Integer.MIN_VALUE : config.expendablePriorityCutoff();
        ScaleUpSimulation simulation =
                simulation(input, nodes -> Snapshot.downToPriority(input.view(), input.storage(), nodes, lowest), now);

        simulation.growToMinimumSizes();
        ScaleUpSimulation.WaitingPods waiting = simulation.scheduleWaitingPods();
        List<ScaleUpSimulation.Reserved> expected = simulation.scheduleExpectedPods();
        return simulation.finish(waiting, expected);
    }

    /** What {@link #plan} gives where no pod waits or is expected, without placing any. Its snapshot is of empty nodes. */
    public ScaleUpPlan planForNoPods(ScaleUpInput input, Instant now) {
        return withoutPods(input, now).finish(ScaleUpSimulation.WaitingPods.NONE, List.of());
    }

    /** Why these nodes, by group, cannot all be added. Empty if they can. */
    public Optional<String> refusal(ScaleUpInput input, Map<String, Integer> nodes, Instant now) {
        return withoutPods(input, now).refusal(nodes);
    }

    private ScaleUpSimulation withoutPods(ScaleUpInput input, Instant now) {
        return simulation(input, nodes -> Snapshot.ofEmptyNodes(input.view(), input.storage(), nodes), now);
    }

    private ScaleUpSimulation simulation(ScaleUpInput input, Function<List<Node>, Snapshot> snapshotOf, Instant now) {
        Map<String, NodeTemplate> found = templates.of(input, now);
        List<GroupCandidate> candidates = input.groups().stream()
                .sorted(Comparator.comparing(state -> state.group().id()))
                .flatMap(state -> Stream.ofNullable(found.get(state.group().id()))
                        .map(template -> new GroupCandidate(state, template, config.prices())))
                .toList();
        return new ScaleUpSimulation(
                config, input, candidates, assignments(input, candidates, snapshotOf), upcoming, random, now);
    }

    /** A node that has not started is stood in for by its group's template. */
    private PodAssignments assignments(
            ScaleUpInput input, List<GroupCandidate> candidates, Function<List<Node>, Snapshot> snapshotOf) {
        Map<String, String> groups = new HashMap<>();
        candidates.forEach(
                candidate -> candidate.group().members().keySet().forEach(name -> groups.put(name, candidate.id())));
        List<Node> nodes = input.view().nodes().all().stream()
                .filter(node -> !(input.notStarted().contains(node.name()) && groups.containsKey(node.name())))
                .toList();
        Snapshot snapshot = snapshotOf.apply(nodes);
        snapshot.refuseAlso(
                input.failedPlacements()::refusals,
                node -> node.template() ? NodeTemplate.groupOf(node) : groups.getOrDefault(node.name(), ""));
        Set<String> closed = new HashSet<>(input.draining());
        input.view().unreadablePods().all().forEach(pod -> closed.add(pod.node()));
        return new PodAssignments(snapshot, new Headroom(config, nodes, candidates), candidates, closed);
    }
}
