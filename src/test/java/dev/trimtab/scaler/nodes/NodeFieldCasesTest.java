package dev.trimtab.scaler.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.ExpectedPods;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.scaleup.Priorities;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Failures that users of Cluster Autoscaler have reported. N1 and the live halves of N3 and N4 need an API server. */
class NodeFieldCasesTest {
    private static final String[] PRIORITY = {"--expander=priority"};

    @Test
    void nodesThatLookEmptyInAViewThatIsNotCurrentAreNotTouched() {
        World world = new World(World.IMPATIENT);
        FakeGroup pool = world.group("pool", 1, 5, 5);
        world.restart();
        world.cluster.frozen = true;
        world.cluster.run("web", "2800m", "pool-1", "pool-2", "pool-3", "pool-4", "pool-5");
        world.brake = new Brakes.Brake(CommonReason.STALE_VIEW, "the pods have not been listed");

        world.run("1m");
        world.cluster.frozen = false;
        world.brake = null;
        world.run("1m");

        assertThat(pool.deleted).isEmpty();
        assertThat(world.saying("ScaleDown")).isEmpty();
        assertThat(world.cluster.truth.nodes().all())
                .allSatisfy(node -> assertThat(node.taints()).isEmpty());
    }

    @Test
    void instancesAreNotDeletedWhileNodesMatchNone() {
        for (String format : List.of("", "other://%s", "fake://zone/vm%s")) {
            World world = new World();
            FakeGroup pool = world.group("pool", 1, 5, 5);
            IntStream.rangeClosed(1, 5).forEach(n -> {
                world.cluster.removeNode("pool-" + n);
                world.cluster.put(FakeCluster.blankNode("host-" + n, format.formatted(n), Instant.EPOCH));
            });

            world.run("16m");

            assertThat(pool.deleted).isEmpty();
            assertThat(pool.target).isEqualTo(5);
            assertThat(world.saying("ProviderIdMismatch").getLast().notice()).isEqualTo(Decision.Notice.WARNING);
        }
    }

    @Test
    void membersWhoseProviderIdsStopMatchingAreNotDeleted() {
        World world = new World("--scale-down-enabled=false");
        FakeGroup pool = world.group("pool", 1, 5, 3);
        world.run("1m");
        pool.reading = group -> group.withInstances(
                group.instances().stream()
                        .map(each -> Instance.of("vm-" + each.id(), each.state()))
                        .toList(),
                Map.of());

        world.run("16m");

        assertThat(world.saying("DeleteUnregistered")).isEmpty();
        assertThat(world.saying("ProviderIdMismatch")).isNotEmpty();
    }

    @Test
    void theOneInstanceThatNeverJoinsIsDeletedById() {
        World world = new World("--scale-down-enabled=false");
        FakeGroup pool = world.group("pool", 1, 6, 5);
        world.cluster.put(FakeCluster.blankNode("bare-metal", "", Instant.EPOCH));
        world.tick();
        pool.mood = FakeGroup.Mood.NEVER_BOOTS;
        pool.add(1);

        world.run("14m");
        assertThat(pool.deleted).isEmpty();
        world.run("2m");

        assertThat(pool.deleted).containsExactly("pool-6");
    }

    @Test
    void anInstanceWhoseNodeTheViewHasMissedIsNotDeleted() {
        World world = new World("--max-node-provision-time=1m");
        FakeGroup pool = world.group("pool", 1, 2, 1);
        world.tick();
        world.cluster.frozen = true;
        pool.add(1);

        world.run("3m");

        assertThat(world.saying("DeleteUnregistered")).isNotEmpty();
        assertThat(pool.deleted).isEmpty();
    }

    @Test
    void aPodThatLandsJustBeforeTheTaintSavesItsNode() {
        World world = new World(World.IMPATIENT);
        FakeGroup pool = world.group("pool", 1, 2, 2);
        world.cluster.run("web", "3", "pool-1");
        world.restart();
        world.cluster.frozen = true;
        Pod late =
                world.cluster.pod("job", "pool-2", "annotations: {" + FakeCluster.CA + "safe-to-evict: 'false'}", "");

        world.run("1m");

        assertThat(world.saying("ScaleDownFailed"))
                .singleElement()
                .satisfies(said -> assertThat(said.message()).contains("default/job"));
        assertThat(pool.deleted).isEmpty();
        assertThat(world.cluster.truth.pods().get(late.key())).contains(late);
        world.assertInService("pool-2");
    }

    @Test
    void aRestartUndoesOurCordonAndLeavesTheAdministrators() {
        World world = new World("--scale-down-unneeded-time=1m");
        FakeGroup pool = world.group("pool", 1, 4, 4);
        world.cluster.run("web", "2800m", "pool-1", "pool-3", "pool-4");
        world.cluster.change("pool-3", "{spec: {unschedulable: true}}");
        world.run("65s");
        assertThat(world.cluster.node("pool-2").cordoned()).isTrue();

        world.restart();
        world.tick();

        world.assertInService("pool-2");
        assertThat(world.cluster.node("pool-3").cordoned()).isTrue();
        world.run("55s");
        assertThat(pool.deleted).as("the clock has started again").isEmpty();
        world.run("30s");
        assertThat(pool.deleted).containsExactly("pool-2");
    }

    @Test
    void aGroupThatCannotBeReadStopsNoOther() {
        World world = new World(World.IMPATIENT, "--scale-down-delay-after-add=0s");
        FakeGroup broken = world.group("a", 0, 5, 2);
        FakeGroup working = world.group("b", 1, 5, 1);
        broken.problem = "every size query fails";
        List.of("a-1", "a-2").forEach(node -> world.cluster.change(node, "{spec: {unschedulable: true}}"));
        world.cluster.run("full", "4", "b-1");
        world.cluster.deploy("web", 1, "2");

        world.tick();
        assertThat(working.target).isEqualTo(2);
        world.run("5m");

        assertThat(broken.orders).isEmpty();
        assertThat(broken.deleted).isEmpty();
        assertThat(world.about("a").reason().code()).isEqualTo("GroupUnreadable");
        assertThat(world.about("a-1").message()).contains("every size query fails");
    }

    @Test
    void aRefusalFallsBackWithinTwoPasses() {
        World world = ranked(FakeGroup.Mood.REFUSES, FakeGroup.Mood.WORKS);

        world.tick();
        world.tick();

        assertThat(world.groups.values())
                .extracting(group -> group.orders.size())
                .containsExactly(1, 1, 0);
        world.run("20m");
        assertThat(world.groups.values())
                .extracting(group -> group.orders.size())
                .containsExactly(1, 1, 0);
    }

    @Test
    void twoGroupsThatNeverDeliverDoNotStarveTheThird() {
        for (FakeGroup.Mood failing : List.of(FakeGroup.Mood.NEVER_BOOTS, FakeGroup.Mood.NEVER_CREATES)) {
            World world = ranked(failing, failing);

            world.run("30m");
            assertThat(world.groups.values())
                    .extracting(group -> group.orders.size())
                    .containsExactly(1, 1, 0);
            world.run("10s");
            assertThat(world.groups.values())
                    .extracting(group -> group.orders.size())
                    .containsExactly(1, 1, 1);
            world.run("2m");

            assertThat(world.groups.values()).extracting(group -> group.target).containsExactly(0, 0, 1);
        }
    }

    @Test
    void twoGroupsThatNeverDeliverDoNotStarveExpectedPods() {
        World world = ranked(FakeGroup.Mood.NEVER_BOOTS, FakeGroup.Mood.NEVER_BOOTS);
        world.cluster.deploy("web", 0, "3");
        Workload web =
                world.cluster.truth.workloads(WorkloadKind.REPLICA_SET).all().getFirst();
        world.coordination
                .expectations()
                .publish(new ExpectedPods(
                        web.ref(),
                        ExpectedPods.Cause.RESIZE,
                        web.newPod("shape", world.now),
                        1,
                        world.now.plusSeconds(3600)));

        world.run("31m");

        assertThat(world.groups.values())
                .extracting(group -> group.orders.size())
                .containsExactly(1, 1, 1);
    }

    @Test
    void twoGroupsThatNeverDeliverDoNotStarveThePodsOfALeavingNode() {
        World world = ranked(FakeGroup.Mood.NEVER_BOOTS, FakeGroup.Mood.NEVER_BOOTS);
        Instance leaving = Instance.of("old-1", Instance.State.DELETING);
        world.group("old", 0, 0, 1).reading =
                group -> group.withTarget(0).withInstances(List.of(leaving), Map.of("old-1", leaving));
        world.cluster.run("web", "3", "old-1");

        world.run("31m");

        assertThat(world.groups.values())
                .extracting(group -> group.orders.size())
                .containsExactly(1, 1, 1, 0);
    }

    @Test
    void aGroupThatFailedOnePodIsFirstChoiceAgainForTheNext() {
        World world = ranked(FakeGroup.Mood.REFUSES, FakeGroup.Mood.WORKS);
        world.run("6m");
        world.groups.values().forEach(group -> group.mood = FakeGroup.Mood.WORKS);

        world.cluster.deploy("web", 2, "3");
        world.tick();

        assertThat(world.groups.values()).extracting(group -> group.target).containsExactly(1, 1, 0);
    }

    @Test
    void aDrainIsPlannedWithTheSizeThatThePodComesBackWith() {
        World tooLarge = resizedTo("2000m");
        assertThat(tooLarge.cluster.evictions).isEmpty();
        assertThat(tooLarge.about("pool-1").message())
                .contains("is not suitable for removal", "cpu 2", "Insufficient cpu");

        World fits = resizedTo("1200m");
        assertThat(fits.cluster.truth.nodes().keys()).containsExactly(Key.clusterWide("pool-2"));
        assertThat(fits.cluster.truth.podsOn("pool-2")).hasSize(2);
    }

    private static World resizedTo(String cpu) {
        World world = new World(World.IMPATIENT);
        world.group("pool", 1, 2, 2);
        world.cluster.run("sized", "1000m", "pool-1");
        world.cluster.run("other", "2500m", "pool-2");
        Resources admitted = Resources.NONE.with(Resources.CPU, Quantity.parse(cpu));
        world.coordination.provideReplacementSizes(pod -> pod.labels().containsValue("sized")
                ? pod.spec()
                        .withRunning(
                                List.of(pod.spec().containers().getFirst().withResources(admitted, Resources.NONE)))
                : pod.spec());
        world.run("2m");
        return world;
    }

    private static World ranked(FakeGroup.Mood first, FakeGroup.Mood second) {
        World world = new World(PRIORITY);
        world.priorities = Priorities.of(
                Decision.wholeScaler(Scaler.NODES), Map.of(30, List.of("a"), 20, List.of("b"), 10, List.of("c")));
        world.group("a", 0, 3, 0).mood = first;
        world.group("b", 0, 3, 0).mood = second;
        world.group("c", 0, 3, 0);
        world.cluster.deploy("web", 1, "3");
        return world;
    }
}
