package dev.trimtab.scaler.nodes.scaledown;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.coordination.ExpectedPods;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Pod;
import dev.trimtab.scaler.nodes.FakeCluster;
import dev.trimtab.scaler.nodes.FakeGroup;
import dev.trimtab.scaler.nodes.World;
import dev.trimtab.scaler.nodes.drain.DrainMarks;
import dev.trimtab.scaler.nodes.group.GroupOptions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each test has a busy node, pool-1, and asks about pool-2. */
class GatesTest {
    private World world = new World();
    private FakeGroup pool = start();

    @Test
    void aCoolDownHoldsEveryGroupAndLeavesClocksRunning() {
        start("--scale-down-unneeded-time=5m");
        orderANodeElsewhere();

        world.run("9m");
        assertKept("cooldown", "ScaleDownInCooldown");
        assertThat(kept().facts()).containsEntry("timeLeft", "1m0s");
        world.run("70s");

        assertThat(pool.deleted).containsExactly("pool-2");
    }

    @Test
    void aLocalCoolDownHoldsOnlyItsOwnGroup() {
        start("--scale-down-unneeded-time=1m", "--scale-down-delay-type-local");
        orderANodeElsewhere();

        world.run("70s");

        assertThat(pool.deleted).containsExactly("pool-2");
    }

    @Test
    void theCoolDownAfterAScaleUpOutlivesARestart() {
        start("--scale-down-unneeded-time=1m");
        orderANodeElsewhere();
        world.restart();

        world.run("5m");

        assertKept("cooldown", "ScaleDownInCooldown");
    }

    @Test
    void anOrderThatIsAcceptedInPartStartsTheCoolDownAndTheBackOff() {
        start("--scale-down-unneeded-time=1m");
        FakeGroup large = world.group("large", 0, 2, 0);
        large.reading = group -> group.withTemplate(FakeCluster.sized("8"));
        large.mood = FakeGroup.Mood.TAKES_ONE;
        world.cluster.deploy("huge", 2, "6");
        world.tick();
        world.cluster.deploy("huge", 0, "6");

        world.run("2m");

        assertThat(large.orders).containsExactly(2);
        assertThat(world.saying("FailedToScaleUpGroup")).hasSize(1);
        assertKept("cooldown", "ScaleDownInCooldown");
    }

    @Test
    void aRemovalAndAFailedOneEachStartTheirCoolDown() {
        start(World.IMPATIENT, "--scale-down-delay-after-delete=2m", "--max-scale-down-parallelism=1");
        world.group("a", 0, 1, 1);
        world.run("1m");
        assertThat(kept().message()).contains("--scale-down-delay-after-delete");

        start(World.IMPATIENT).mood = FakeGroup.Mood.REFUSES;
        world.run("1m");
        assertThat(kept().message()).contains("the provider did not delete it", "2m10s left");
    }

    @Test
    void scaleDownCanBeTurnedOff() {
        start(World.IMPATIENT, "--scale-down-enabled=false");
        world.run("1m");
        assertKept("cooldown", "ScaleDownDisabled");
    }

    @Test
    void onlyANodeOfAGroupAboveItsMinimumIsACandidate() {
        world.group("full", 1, 2, 1);
        world.cluster.change("pool-2", "{spec: {providerID: other}}");
        world.tick();

        assertThat(kept().reason().code()).isEqualTo("NotAutoscaled");
        assertThat(world.about("full-1").reason().code()).isEqualTo("NodeGroupMinSizeReached");
        assertThat(world.about("full-1").facts()).containsEntry("gate", "candidate");
    }

    @Test
    void aNodeAtTheThresholdIsUnderusedAndOneAboveItIsNot() {
        world.group("room", 1, 1, 1);
        world.cluster.run("half", "2", "pool-2");
        world.tick();
        assertKept("clock", "NotUnneededLongEnough");

        world.cluster.run("more", "1m", "pool-2");
        world.tick();
        assertKept("eligible", "NotUnderutilized");
        assertThat(kept().message())
                .isEqualTo(
                        "Node pool-2 unremovable: cpu requested (50.025% of allocatable) is above the scale-down utilization threshold");
    }

    @Test
    void aPodThatOutstaysItsDeletionStopsCountingWithTimeAlone() {
        Pod stuck = world.cluster.pod("stuck", "pool-2", "labels: {}", "overhead: {cpu: 3}");
        world.cluster.setReady("pool-2", false);
        world.cluster.terminate(stuck, Duration.ZERO);
        world.run("30s");
        assertKept("eligible", "NotUnderutilized");
        world.run("7m");
        assertKept("clock", "NotUnreadyLongEnough");
    }

    @Test
    void ignoredDaemonSetsLeaveBothSidesOfTheShare() {
        start("--ignore-daemonsets-utilization");
        Pod model = world.cluster.pod(
                "agent", "pool-2", "annotations: {" + FakeCluster.CA + "daemonset-pod: 'true'}", "overhead: {cpu: 2}");
        world.cluster.run("web", "1200m", model.nodeName());
        world.tick();

        assertThat(kept().facts()).containsEntry("utilization", "60%");
    }

    @Test
    void aGpuNodeIsJudgedByItsGpusAlone() {
        world.cluster.change("pool-2", "{status: {capacity: {nvidia.com/gpu: 4}}}");
        world.cluster.pod("train", "pool-2", "labels: {}", "overhead: {nvidia.com/gpu: 3}");
        world.tick();

        assertThat(kept().message()).contains("gpu requested (75% of allocatable)");
    }

    @Test
    void theAnnotationAndTheUnreadyFlagRuleANodeOut() {
        world.cluster.change("pool-2", "{metadata: {annotations: {" + DrainMarks.SCALE_DOWN_DISABLED + ": 'true'}}}");
        world.tick();
        assertKept("eligible", "ScaleDownDisabledAnnotation");

        start("--scale-down-unready-enabled=false");
        world.cluster.setReady("pool-2", false);
        world.tick();
        assertKept("eligible", "ScaleDownUnreadyDisabled");
    }

    @Test
    void aBlockingPodIsNamedAndItsGoingEndsTheWait() {
        Pod bare = world.cluster.pod("bare", "pool-2", "labels: {}", "");
        world.run("1m");
        assertKept("simulation", "BlockedByPod");
        assertThat(kept().related()).containsExactly(bare.ref());
        assertThat(kept().message()).contains("cannot be removed: pod default/bare");

        world.cluster.terminate(bare, Duration.ZERO);
        world.tick();
        assertKept("clock", "NotUnneededLongEnough");
    }

    @Test
    void aRefusalKeepsItsReasonUntilTheRecheck() {
        world.cluster.run("web", "1500m", "pool-2");
        world.tick();
        world.group("room", 1, 1, 1);

        world.run("4m");
        assertKept("simulation", "NoPlaceToMovePods");
        world.run("1m");
        assertKept("clock", "NotUnneededLongEnough");
    }

    @Test
    void twoNodesCannotBothCountOnTheSameRoomOrTheSameBudget() {
        FakeGroup other = world.group("twin", 0, 1, 1);
        world.cluster.change("twin-1", "{spec: {unschedulable: true}}");
        world.cluster.run("web", "800m", "pool-2", "twin-1");
        world.tick();
        assertThat(world.about("twin-1").reason().code()).isEqualTo("NoPlaceToMovePods");
        assertThat(other.deleted).isEmpty();

        start();
        world.group("twin", 0, 1, 1);
        world.cluster.run("web", "100m", "pool-2", "twin-1");
        world.cluster.budget("web", 1);
        world.tick();
        assertThat(world.about("twin-1").facts()).containsEntry("rule", "NotEnoughPdb");
    }

    @Test
    void roomIsKeptForExpectedPodsUntilTheyExpire() {
        start(World.IMPATIENT, "--unremovable-node-recheck-timeout=10s");
        Pod shape = world.cluster.truth.pods().all().getFirst().onNode("");
        world.coordination
                .expectations()
                .publish(new ExpectedPods(
                        shape.ref(), ExpectedPods.Cause.FORECAST, shape, 1, world.now.plusSeconds(60)));

        world.run("1m");
        assertKept("simulation", "NoPlaceToMovePods");
        world.run("30s");

        assertThat(pool.deleted).containsExactly("pool-2");
    }

    @Test
    void aNodeMustBeUnneededWithoutABreak() {
        world.run("9m55s");
        assertThat(kept().message()).isEqualTo("Node pool-2 was unneeded for 9m50s of the 10m0s required; 10s left");
        assertThat(kept().nextChange()).isEqualTo(world.now.plusSeconds(5));
        assertThat(world.cluster.node("pool-2").taint(DrainMarks.CANDIDATE)).isPresent();

        world.cluster.run("burst", "3", "pool-2");
        world.tick();
        assertThat(world.cluster.node("pool-2").taints()).isEmpty();
        world.cluster.deploy("burst", 0, "3");
        world.run("9m");

        assertKept("clock", "NotUnneededLongEnough");
    }

    @Test
    void anUnreadyNodeWaitsLongerAndGoesEvenIfItsPodsNeverEnd() {
        world.cluster.run("web", "500m", "pool-2");
        world.cluster.setReady("pool-2", false);

        world.run("19m");
        assertKept("clock", "NotUnreadyLongEnough");
        world.run("3m");

        assertThat(pool.deleted).containsExactly("pool-2");
        assertThat(world.saying("ScaleDown").getLast().facts()).containsEntry("cause", "unready");
    }

    @Test
    void aGroupsOwnOptionsOverrideTheFlags() {
        pool.reading = group ->
                group.withOptions(new GroupOptions(0.1, null, Duration.ofMinutes(1), null, null, null, null, false));
        world.cluster.run("web", "500m", "pool-2");
        world.tick();
        assertKept("eligible", "NotUnderutilized");

        world.cluster.deploy("web", 0, "500m");
        world.run("80s");
        assertThat(pool.deleted).containsExactly("pool-2");
    }

    @Test
    void removalsUnderWayCountAgainstTheMinimum() {
        start(World.IMPATIENT, "--node-delete-delay-after-taint=1m");
        FakeGroup idle = world.group("idle", 2, 5, 5);

        world.run("30s");
        assertThat(world.about("idle-5").facts()).containsEntry("gate", "floors");
        world.run("2m");

        assertThat(idle.deleted).hasSize(3);
    }

    @Test
    void theClusterKeepsItsCoresMemoryAndGpus() {
        for (String floor : List.of("--cores-total=5:100", "--memory-total=17:100", "--gpu-total=t4:1:9")) {
            start(World.IMPATIENT, floor).reading = group -> group.withGpuLabel("accelerator");
            world.cluster.change(
                    "pool-2", "{metadata: {labels: {accelerator: t4}}, status: {capacity: {nvidia.com/gpu: 1}}}");
            world.run("20s");
            assertKept("floors", "MinimalResourceLimitExceeded");
            assertThat(kept().message()).contains(floor.substring(0, floor.indexOf('=')));
        }
    }

    @Test
    void aProvidersHoldKeepsTheNode() {
        start(World.IMPATIENT).reading = group -> group.withShrinkHold("a rollout is under way");
        world.run("20s");
        assertKept("floors", "NodeGroupUnavailable");
    }

    private FakeGroup start(String... flags) {
        world = new World(flags);
        pool = world.group("pool", 1, 2, 2);
        world.cluster.run("busy", "3", "pool-1");
        return pool;
    }

    private void orderANodeElsewhere() {
        world.group("large", 0, 1, 0).reading = group -> group.withTemplate(FakeCluster.sized("8"));
        world.cluster.deploy("huge", 1, "6");
        world.tick();
        world.cluster.deploy("huge", 0, "6");
    }

    private Decision kept() {
        return world.about("pool-2");
    }

    private void assertKept(String gate, String reason) {
        assertThat(kept().reason().code()).as(kept().message()).isEqualTo(reason);
        assertThat(kept().facts()).containsEntry("gate", gate).containsEntry("group", "pool");
        assertThat(pool.deleted).isEmpty();
    }
}
