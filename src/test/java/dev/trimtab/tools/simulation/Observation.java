package dev.trimtab.tools.simulation;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultiset;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.tools.simulation.driver.Driver;
import dev.trimtab.tools.simulation.driver.Drivers;
import dev.trimtab.tools.simulation.scenario.Scenario.Variant;
import dev.trimtab.tools.simulation.scenario.ScenarioObjects;
import dev.trimtab.tools.simulation.scenario.Timeline;
import dev.trimtab.tools.simulation.world.World;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Runs all scalers on one random cluster, and notes each broken promise. It goes by the world, and asks no policy. */
final class Observation {
    /** Nodes that have never had a pod, in one group at one time. A first order may be larger, since nothing is known before it. */
    static final int MOST_USELESS = 10;

    /** A cluster gets another spell if it is still busy in the last hours of one, since a size may settle late. */
    private static final Duration SPELL = Duration.ofHours(12);

    private static final Duration LAST_HOURS = Duration.ofHours(4);

    private static final int MOST_LATE_REPEATS = 2;

    enum Promise {
        REST,
        READY,
        LEFT_ALONE,
        FEW_USELESS_NODES
    }

    final Map<Promise, String> broken = new EnumMap<>(Promise.class);
    final Multiset<String> happened = TreeMultiset.create();

    private final World world;
    private final Variant variant;
    private Instant settled = Instant.MIN;
    private final Map<Key, Pod> readyBefore = new HashMap<>();
    private final Map<String, Integer> firstOrders = new HashMap<>();
    private final Set<String> used = new HashSet<>();
    private final SetMultimap<String, Instant> lateWrites = HashMultimap.create();

    Observation(RandomCluster cluster, Duration longestPause, Consumer<Decision> trace) {
        Timeline time = cluster.scenario.time();
        variant = cluster.scenario.variants().getFirst();

        world = new World(cluster.scenario, variant, cluster.quirks);
        RandomCluster.provideVolume(world);
        world.view().nodes().all().forEach(node -> used.add(node.name()));
        Consumer<Decision> journal = trace.andThen(this::see);
        List<Driver> drivers = Drivers.of(world, cluster.scenario, variant, new Outcomes(journal, longestPause));
        Instant now = time.firstStep();
        do {
            Instant end = now.plus(SPELL);
            settled = end.minus(LAST_HOURS);
            lateWrites.clear();
            for (; now.isBefore(end); now = now.plus(time.step())) {
                step(drivers, now, journal);
            }
        } while (restless().isPresent() && now.isBefore(time.end()));
        restless().ifPresent(what -> broken.put(Promise.REST, what));
    }

    private void step(List<Driver> drivers, Instant now, Consumer<Decision> journal) {
        world.advance(now);
        for (Driver driver : drivers) {
            notePods();
            driver.step(now, journal);
            world.settle();
        }
        countUseless();
    }

    private Optional<String> restless() {
        return lateWrites.asMap().entrySet().stream()
                .filter(late -> late.getValue().size() > MOST_LATE_REPEATS)
                .map(late -> late.getKey() + " at " + new TreeSet<>(late.getValue()))
                .findFirst();
    }

    private void notePods() {
        readyBefore.clear();
        for (Pod pod : world.view().pods().all()) {
            if (pod.ready()) {
                readyBefore.put(pod.key(), pod);
            }
            if (!pod.ownedByDaemonSet()) {
                used.add(pod.nodeName());
            }
        }
    }

    private void see(Decision decision) {
        if (Set.of(Action.HOLD, Action.RECOMMEND, Action.FORECAST).contains(decision.action())) {
            return;
        }
        String what = decision.scaler().label() + " " + decision.action().label();
        happened.add(what);
        if (decision.reason() == CommonReason.SURGE_FINISHED) {
            happened.add(decision.reason().code());
        }
        if (decision.action() == Action.SCALE_UP && decision.subject().kind().equals("NodeGroup")) {
            firstOrders.putIfAbsent(
                    decision.subject().key().name(),
                    Integer.parseInt(decision.facts().get("to"))
                            - Integer.parseInt(decision.facts().get("from")));
        }
        if (decision.time().isAfter(settled)
                && decision.action() != Action.CHECK
                && decision.action() != Action.ROLL_BACK) {
            // One round of updates goes pod by pod, so an hour counts once.
            lateWrites.put(
                    what + " " + decision.subject().key().name().replaceFirst("-\\w+$", ""),
                    decision.time().truncatedTo(ChronoUnit.HOURS));
        }
        Pod pod = decision.subject().kind().equals("Pod")
                ? readyBefore.get(decision.subject().key())
                : null;
        if (pod != null
                && !pod.ownedByDaemonSet()
                && world.view().pods().get(pod.key()).filter(Pod::ready).isEmpty()) {
            tookOutOfService(pod, decision);
        }
    }

    private void tookOutOfService(Pod pod, Decision decision) {
        Workload workload = Arrays.stream(WorkloadKind.values())
                .filter(kind -> kind != WorkloadKind.REPLICA_SET)
                .flatMap(kind -> world.view().workloads(kind).all().stream())
                .filter(each -> each.ref().key().name().equals(pod.labels().get("app")))
                .findFirst()
                .orElseThrow();
        boolean job = workload.ref().kind().equals("Job");
        String what = decision.time() + " " + decision.message() + " (" + pod.key() + ")";
        require(
                pod.annotations().keySet().stream().allMatch(Pod.SURGE::equals)
                        && !(job && decision.scaler() == Scaler.VERTICAL),
                Promise.LEFT_ALONE,
                what);
        if (job || pod.spec().priority() < -10) {
            return;
        }
        int wanted = workload.replicas();
        int needed = wanted - Math.max(1, wanted / 2);
        for (ScenarioObjects.Budget budget : variant.objects().budgets()) {
            if (budget.selector().matches(pod.labels())) {
                int portion = budget.portion().roundedUp(wanted);
                needed = Math.max(needed, budget.minimum() ? portion : wanted - portion);
            }
        }
        long ready = world.view().pods().all().stream()
                .filter(other -> other.ready()
                        && pod.labels().get("app").equals(other.labels().get("app")))
                .count();
        require(ready >= needed, Promise.READY, what + " left " + ready + " of " + wanted + " Ready");
    }

    private void countUseless() {
        world.view().nodes().all().stream()
                .filter(node -> !used.contains(node.name()))
                .collect(Collectors.groupingBy(node -> node.labels().getOrDefault("pool", ""), Collectors.counting()))
                .forEach((group, count) -> {
                    happened.setCount(
                            "most useless nodes", Math.max(happened.count("most useless nodes"), count.intValue()));
                    require(
                            count <= Math.max(MOST_USELESS, firstOrders.getOrDefault(group, 0)),
                            Promise.FEW_USELESS_NODES,
                            group + " has " + count + " nodes that never had a pod");
                });
    }

    private void require(boolean holds, Promise promise, String otherwise) {
        if (!holds) {
            broken.putIfAbsent(promise, otherwise);
        }
    }
}
