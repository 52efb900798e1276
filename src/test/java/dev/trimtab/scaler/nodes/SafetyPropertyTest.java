package dev.trimtab.scaler.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Node;
import dev.trimtab.scaler.nodes.drain.DrainMarks;
import dev.trimtab.scaler.nodes.drain.DrainRecord;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;

/** Random clusters, load, faults and restarts, against the production scaler and drains. */
class SafetyPropertyTest {
    private static final String[] FLAGS = {
        "--scale-down-unneeded-time=20s",
        "--scale-down-delay-after-add=20s",
        "--scale-down-delay-after-failure=10s",
        "--unremovable-node-recheck-timeout=30s",
        "--max-node-provision-time=2m",
        "--initial-node-group-backoff-duration=30s",
        "--max-node-group-backoff-duration=1m",
        "--max-pod-eviction-time=30s",
        "--max-drain-parallelism=2"
    };

    private static final List<FakeGroup.Mood> MOODS = List.of(FakeGroup.Mood.values());
    private static final List<String> APPS = List.of("large", "medium", "small");
    private static final List<String> SIZES = List.of("3", "1500m", "400m");

    @Property(seed = "20260101", tries = 40, shrinking = ShrinkingMode.OFF)
    void boundsHoldNoPodBuysTwiceNoBlockerDiesAndNoMarkIsLeft(@ForAll long seed) {
        Random random = new Random(seed);
        World world = new World(FLAGS);
        for (int count = 1 + random.nextInt(3); count > 0; count--) {
            int min = random.nextInt(3);
            FakeGroup group = world.group("g" + count, min, min + 2 + random.nextInt(4), min + random.nextInt(3));
            group.beforeDeletion = node -> assertThat(world.cluster.truth.podsOn(node))
                    .as("pods on %s when its machine is deleted", node)
                    .isEmpty();
        }
        world.cluster.budget("small", 1);
        world.beforeOrder(order -> assertThat(order.nodes() + arriving(world))
                .as("nodes on their way, against pods that need one")
                .isLessThanOrEqualTo(homeless(world)));
        Set<String> cordonedByHand = new HashSet<>();
        world.hook = call -> misbehave(call, random);

        for (int tick = 0; tick < 150; tick++) {
            disturb(world, random, cordonedByHand);
            world.tick();
            assertWithinBounds(world);
        }
        calmDown(world);

        assertThat(world.cluster.evictions).noneMatch(eviction -> eviction.pod().owner() == null);
        for (Node node : world.cluster.truth.nodes().all()) {
            assertThat(node.taints()).as("taints of %s", node.name()).isEmpty();
            assertThat(node.annotations()).doesNotContainKey(DrainRecord.ANNOTATION);
            assertThat(node.cordoned()).as("cordon of %s", node.name()).isEqualTo(cordonedByHand.contains(node.name()));
        }
        covered("orders", world.groups.values().stream().anyMatch(group -> !group.orders.isEmpty()));
        covered("deletions", world.groups.values().stream().anyMatch(group -> !group.deleted.isEmpty()));
        covered("evictions", !world.cluster.evictions.isEmpty());
        covered("roll-backs", !world.saying("ScaleDownFailed").isEmpty());
        covered("recoveries", !world.saying("ClusterAutoscalerCleanup").isEmpty());
    }

    private static void disturb(World world, Random random, Set<String> cordonedByHand) {
        List<FakeGroup> groups = List.copyOf(world.groups.values());
        FakeGroup group = groups.get(random.nextInt(groups.size()));
        List<Node> nodes = world.cluster.truth.nodes().all().stream()
                .sorted(Comparator.comparing(Node::name))
                .toList();
        // Once the provider has been called, nothing can save a pod that names the node.
        Optional<Node> node = nodes.stream()
                .skip(random.nextInt(nodes.size() + 1))
                .findFirst()
                .filter(each ->
                        DrainRecord.of(each).stream().allMatch(record -> record.phase() == DrainRecord.Phase.DRAINING))
                .filter(each -> groups.stream().noneMatch(owner -> owner.deleted.contains(each.name())));
        int app = random.nextInt(APPS.size());
        switch (random.nextInt(60)) {
            case 0, 1, 2, 3, 4 -> world.cluster.deploy(APPS.get(app), random.nextInt(app == 0 ? 7 : 5), SIZES.get(app));
            case 5 -> world.cluster.deploy("large", 0, "3");
            case 6, 7 -> group.mood = MOODS.get(random.nextInt(MOODS.size()));
            case 8, 9 -> group.mood = FakeGroup.Mood.WORKS;
            case 10 -> group.problem = "it is down";
            case 11, 12, 13, 14 -> groups.forEach(each -> each.problem = null);
            case 15 -> world.restart();
            case 16 -> world.cluster.frozen = true;
            case 17, 18, 19, 20, 21, 22 -> world.cluster.frozen = false;
            case 23 -> world.brake = new Brakes.Brake(CommonReason.PAUSED, "paused");
            case 24, 25, 26, 27, 28, 29 -> world.brake = null;
            case 30 ->
                node.ifPresent(
                        each -> world.cluster.pod("bare-" + world.now.getEpochSecond(), each.name(), "labels: {}", ""));
            case 31 ->
                node.filter(each -> !DrainMarks.ofDrain(each)).ifPresent(each -> {
                    world.cluster.change(each.name(), "{spec: {unschedulable: true}}");
                    cordonedByHand.add(each.name());
                });
            default -> {}
        }
    }

    /** A call fails before its effect, fails after it, or is where the process dies. */
    private static void misbehave(String call, Random random) {
        if (random.nextInt(40) == 0) {
            throw new World.Crash();
        }
        if (random.nextInt(40) == 0 && !call.endsWith("grow") && !call.endsWith("repair")) {
            throw new Failure("the API server is away");
        }
    }

    private static void calmDown(World world) {
        world.hook = _ -> {};
        world.brake = null;
        world.cluster.frozen = false;
        world.groups.values().forEach(group -> {
            group.mood = FakeGroup.Mood.WORKS;
            group.problem = null;
        });
        for (int tick = 0; tick < 100; tick++) {
            world.tick();
            assertWithinBounds(world);
        }
    }

    private static void assertWithinBounds(World world) {
        world.groups
                .values()
                .forEach(group ->
                        assertThat(group.target).as("size of %s", group.id).isBetween(group.min, group.max));
    }

    private static int arriving(World world) {
        return world.groups.values().stream().mapToInt(FakeGroup::arriving).sum();
    }

    /** As the scaler could know them: those that are pending, and those on nodes that are on their way out. */
    private static int homeless(World world) {
        return (int) world.cluster.view.pods().all().stream()
                .filter(pod -> !pod.terminating())
                .filter(pod -> !pod.bound()
                        || world.scaler().drains().of(pod.nodeName()).isPresent()
                        || world.groups.values().stream().anyMatch(group -> group.deleted.contains(pod.nodeName())))
                .count();
    }

    /** A property that never drains a node would prove nothing. */
    private static void covered(String what, boolean happened) {
        Statistics.label(what)
                .collect(happened)
                .coverage(coverage -> coverage.check(true).percentage(share -> share > 10));
    }
}
