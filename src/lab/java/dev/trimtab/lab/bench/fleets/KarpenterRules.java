package dev.trimtab.lab.bench.fleets;

import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Taint;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.scaler.nodes.drain.DrainMarks;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.health.ProviderReading;
import dev.trimtab.tools.simulation.driver.Driver;
import dev.trimtab.tools.simulation.scenario.ScenarioGroup;
import dev.trimtab.tools.simulation.world.World;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A baseline that follows the rules in Karpenter's documentation, with its default settings. It is not Karpenter. It knows
 * only CPU, memory and the number of pods, and each node group stands for an instance type.
 *
 * <p>Waiting pods are packed largest first onto as few new nodes as possible, each of the cheapest type that holds its
 * pods. Empty nodes go at once. Then as many as possible of the nodes with the fewest pods, or else a single one, are
 * deleted or replaced by one cheaper node. A tenth of the nodes may be disrupted at a time.
 */
final class KarpenterRules implements Driver {
    private static final int MOST_TOGETHER = 100;

    private record Size(long cpuMillis, long memoryBytes, long pods) {
        static final Size NONE = new Size(0, 0, 0);

        static Size of(Pod pod) {
            Resources requests = pod.requests();
            return new Size(requests.cpuMillis(), requests.memoryBytes(), 1);
        }

        Size plus(Size other) {
            return new Size(cpuMillis + other.cpuMillis, memoryBytes + other.memoryBytes, pods + other.pods);
        }

        boolean fits(ScenarioGroup type) {
            Resources room = type.template().allocatable();
            return cpuMillis <= room.cpuMillis()
                    && memoryBytes <= room.memoryBytes()
                    && pods <= room.orZero(Resources.PODS).units();
        }
    }

    private record Held(ScenarioGroup type, Instance machine, List<Pod> pods, Size used) {}

    private final World world;
    private final List<ScenarioGroup> cheapestFirst;
    private final Size daemons;

    /** Tainted, and waiting for their replacement. */
    private List<Held> leaving = List.of();

    KarpenterRules(World world, List<ScenarioGroup> types) {
        this.world = world;
        cheapestFirst = types.stream()
                .sorted(Comparator.comparingDouble(ScenarioGroup::price))
                .toList();
        daemons = world.view().workloads(WorkloadKind.DAEMON_SET).all().stream()
                .map(set -> Size.of(set.newPod("", Instant.EPOCH)))
                .reduce(Size.NONE, Size::plus);
    }

    @Override
    public void step(Instant now, Consumer<Decision> journal) {
        if (nodes(now).stream().allMatch(KarpenterRules::running)) {
            if (leaving.isEmpty() && world.view().unboundPods().isEmpty()) {
                disrupt(nodes(now));
            }
            if (nodes(now).stream().allMatch(KarpenterRules::running)) {
                drain();
            }
        }
        List<Pod> waiting = Stream.concat(
                        world.view().unboundPods().stream(), leaving.stream().flatMap(node -> node.pods().stream()))
                .toList();
        newNodesFor(waiting, nodes(now), leaving).forEach(type -> world.cloud().grow(type.name(), 1));
    }

    private void disrupt(List<Held> nodes) {
        List<Held> fewestFirst = nodes.stream()
                .sorted(Comparator.comparingInt(node -> node.pods().size()))
                .toList();
        int budget = Math.min(MOST_TOGETHER, Math.ceilDiv(nodes.size(), 10));
        List<Held> empty = fewestFirst.stream()
                .filter(node -> node.pods().isEmpty())
                .limit(budget)
                .toList();
        Stream.of(
                        Stream.of(empty).filter(some -> !some.isEmpty()),
                        IntStream.iterate(budget, count -> count > 1, count -> count - 1)
                                .mapToObj(count -> fewestFirst.subList(0, count)),
                        fewestFirst.stream().map(List::of))
                .flatMap(Function.identity())
                .filter(going -> {
                    List<ScenarioGroup> added = newNodesFor(
                            going.stream().flatMap(node -> node.pods().stream()).toList(), nodes, going);
                    return added.isEmpty()
                            || (added.size() == 1
                                    && added.getFirst().price()
                                            < going.stream()
                                                            .mapToDouble(node ->
                                                                    node.type().price())
                                                            .sum()
                                                    - 1e-9);
                })
                .findFirst()
                .ifPresent(going -> {
                    leaving = going;
                    going.forEach(node -> world.view()
                            .node(node.machine().id())
                            .ifPresent(found -> world.put(DrainMarks.changed(
                                    found,
                                    List.of(new Taint("karpenter.sh/disrupted", "", Taint.NO_SCHEDULE)),
                                    false,
                                    Map.of()))));
                    newNodesFor(
                                    going.stream()
                                            .flatMap(node -> node.pods().stream())
                                            .toList(),
                                    nodes,
                                    going)
                            .forEach(type -> world.cloud().grow(type.name(), 1));
                });
    }

    private void drain() {
        for (Held node : leaving) {
            world.view().podsOn(node.machine().id()).forEach(world::evict);
            world.cloud().delete(node.type().name(), node.machine());
        }
        leaving = List.of();
        world.settle();
    }

    private List<ScenarioGroup> newNodesFor(List<Pod> pods, List<Held> nodes, List<Held> going) {
        Set<String> gone = going.stream().map(node -> node.machine().id()).collect(Collectors.toSet());
        List<Held> staying = nodes.stream()
                .filter(node -> !gone.contains(node.machine().id()))
                .toList();
        List<Size> used = new ArrayList<>(staying.stream().map(Held::used).toList());
        pods.stream()
                .map(Size::of)
                .sorted(Comparator.comparingLong(Size::cpuMillis)
                        .thenComparingLong(Size::memoryBytes)
                        .reversed())
                .forEach(pod -> IntStream.range(0, used.size())
                        .filter(at -> at < staying.size()
                                ? used.get(at).plus(pod).fits(staying.get(at).type())
                                : cheapestFor(used.get(at).plus(pod)).isPresent())
                        .findFirst()
                        .ifPresentOrElse(
                                at -> used.set(at, used.get(at).plus(pod)), () -> used.add(daemons.plus(pod))));
        return used.stream()
                .skip(staying.size())
                .flatMap(size -> cheapestFor(size).stream())
                .toList();
    }

    private Optional<ScenarioGroup> cheapestFor(Size size) {
        return cheapestFirst.stream().filter(size::fits).findFirst();
    }

    private List<Held> nodes(Instant now) {
        ProviderReading fleet = world.cloud().fleet(now);
        return cheapestFirst.stream()
                .flatMap(type -> fleet.group(type.name()).orElseThrow().instances().stream()
                        .map(machine -> {
                            List<Pod> pods = world.view().podsOn(machine.id()).stream()
                                    .filter(pod -> !pod.ownedByDaemonSet())
                                    .toList();
                            return new Held(
                                    type,
                                    machine,
                                    pods,
                                    pods.stream().map(Size::of).reduce(daemons, Size::plus));
                        }))
                .toList();
    }

    private static boolean running(Held node) {
        return node.machine().state() == Instance.State.RUNNING;
    }
}
