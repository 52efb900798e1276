package dev.trimtab.scaler.nodes.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.scaler.nodes.FakeGroup;
import dev.trimtab.scaler.nodes.World;
import dev.trimtab.scaler.nodes.group.ProviderError;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HealthTest {
    @Test
    void aPoolGrowsForPendingPodsWithOneOrderAndReturnsToItsMinimum() {
        World world = new World();
        FakeGroup pool = world.group("pool", 3, 5, 3);
        world.cluster.deploy("web", 6, "3");

        world.run("10s");
        assertThat(world.about("pool").facts())
                .containsAllEntriesOf(Map.of("current", "3", "target", "5", "min", "3", "max", "5", "upcoming", "2"));
        world.run("1m");
        world.cluster.deploy("web", 1, "3");
        world.run("11m");

        assertThat(pool.orders).containsExactly(2);
        assertThat(world.saying("TriggeredScaleUp")).hasSize(2);
        assertThat(world.cluster.truth.nodes().all())
                .hasSize(3)
                .allSatisfy(node -> assertThat(node.taints()).isEmpty());
    }

    @Test
    void anOrderIsNotRepeatedWhereverTheProcessDiesAndHoweverLateItShows() {
        for (String moment : List.of("before grow", "after grow", "never")) {
            for (FakeGroup.Mood mood : List.of(FakeGroup.Mood.WORKS, FakeGroup.Mood.ANSWERS_LATE)) {
                World world = new World();
                FakeGroup pool = needingOneNode(world, mood);
                world.hook = call -> {
                    if (call.equals(moment)) {
                        world.hook = _ -> {};
                        throw new World.Crash();
                    }
                };

                world.run("4m");

                assertThat(pool.orders).as("%s, %s", moment, mood).containsExactly(1);
                assertThat(world.cluster.truth.unboundPods()).isEmpty();
                assertThat(world.saying("Backoff")).isEmpty();
            }
        }
    }

    @Test
    void anOrderWithoutAnAnswerThatNeverShowsIsAFailure() {
        World world = new World();
        FakeGroup pool = needingOneNode(world, FakeGroup.Mood.LOSES_CALLS);

        world.run("1m");
        assertThat(world.about("pool").reason()).isEqualTo(HealthReason.SCALE_UP_IN_PROGRESS);
        world.run("1m");

        assertThat(world.about("pool").reason()).isEqualTo(HealthReason.BACKOFF);
        assertThat(pool.orders).hasSize(1);
    }

    @Test
    void aCallThatHangsHoldsUpNoOtherGroup() {
        World world = new World();
        needingOneNode(world, FakeGroup.Mood.WORKS);
        world.cluster.tick();
        assertThat(world.pass().changes()).hasSize(1);
        FakeGroup other = world.group("spare", 0, 1, 0);

        world.cluster.deploy("web", 4, "3");
        world.run("20s");

        assertThat(other.orders).containsExactly(1);
        assertThat(world.groups.values())
                .extracting(group -> group.orders.size())
                .containsExactly(0, 1);
    }

    @Test
    void backOffDoublesUpToItsLongestAndIsForgottenAfterThreeHours() {
        Backoff backoff = new Backoff(World.config().health().backoff());
        ProviderError error = ProviderError.other("Quota", "");
        List<Long> minutes = new ArrayList<>();
        Instant now = Instant.EPOCH;
        for (int failure = 0; failure < 5; failure++) {
            backoff.fail(error, now);
            Backoff.Rest rest = backoff.fail(error, now.plusSeconds(1));
            minutes.add(rest.length().toMinutes());
            now = rest.until();
        }
        minutes.add(backoff.fail(error, now.plus(Duration.ofHours(3))).length().toMinutes());

        assertThat(minutes).containsExactly(5L, 10L, 20L, 30L, 30L, 5L);
    }

    @Test
    void anInstanceThatFailsIsDeletedAtOnceAndItsGroupRests() {
        World world = new World();
        FakeGroup pool = needingOneNode(world, FakeGroup.Mood.FAILS_CREATING);

        world.run("4m");

        assertThat(pool.deleted).containsExactly("pool-2");
        assertThat(pool.orders).hasSize(1);
        assertThat(world.saying("ScaleUpFailed")).hasSize(1);
        assertThat(world.about("pool").message()).contains("no such image");
    }

    @Test
    void leftoversAreDeletedBelowTheMinimumOnlyByForce() {
        Map<FakeGroup.Mood, String> flags = Map.of(
                FakeGroup.Mood.NEVER_BOOTS,
                "--force-delete-unregistered-nodes",
                FakeGroup.Mood.FAILS_CREATING,
                "--force-delete-failed-nodes");
        flags.forEach((mood, flag) -> List.of(false, true).forEach(force -> {
            World world = new World(flag + "=" + force, "--max-node-provision-time=1m");
            FakeGroup pool = world.group("pool", 2, 3, 1);
            pool.mood = mood;
            pool.add(1);

            world.run("2m");

            assertThat(pool.target).as("%s=%s", flag, force).isEqualTo(force ? 1 : 2);
        }));
    }

    @Test
    void nothingIsRepairedWhilePaused() {
        World world = new World("--max-node-provision-time=1m");
        FakeGroup pool = needingOneNode(world, FakeGroup.Mood.NEVER_BOOTS);
        world.brake = new Brakes.Brake(CommonReason.PAUSED, "paused");

        world.run("3m");

        assertThat(pool.orders).as("growth goes on").hasSize(1);
        assertThat(pool.deleted).isEmpty();
    }

    @Test
    void aNodeThatIsStillStartingCountsAsUpcoming() {
        for (String starting : List.of(
                "{spec: {taints: [{key: startup-taint.cluster-autoscaler.kubernetes.io/cni, effect: NoSchedule}]}}",
                "{spec: {taints: [{key: mine, effect: NoSchedule}]}}",
                "{spec: {taints: [{key: node.cluster.x-k8s.io/uninitialized, effect: NoSchedule}]}}",
                "{spec: {taints: [{key: node.cloudprovider.kubernetes.io/uninitialized, effect: NoSchedule}]}}",
                "{status: {conditions: [{type: Ready, status: 'False'}]}}")) {
            World world = new World("--startup-taint=mine");
            FakeGroup pool = needingOneNode(world, FakeGroup.Mood.WORKS);
            world.run("45s");
            world.cluster.change("pool-2", starting);
            world.cluster.truth.podsOn("pool-2").forEach(pod -> world.cluster.terminate(pod, Duration.ZERO));
            world.cluster
                    .truth
                    .podsOn("pool-2")
                    .forEach(pod -> world.cluster.truth.pods().put(pod.key(), null));

            world.run("5m");

            assertThat(pool.orders).as(starting).containsExactly(1);
            assertThat(world.about("pool").facts()).containsEntry("upcoming", "1");
        }
    }

    @Test
    void aGpuNodeIsNotReadyUntilItsGpusAreAllocatable() {
        World world = new World();
        world.group("pool", 1, 2, 1).reading = group -> group.withGpuLabel("accelerator");
        world.cluster.change("pool-1", "{metadata: {labels: {accelerator: t4}}}");
        world.tick();
        assertThat(world.pass().status().cluster().counts().resourceUnready()).isEqualTo(1);

        world.cluster.change("pool-1", "{status: {capacity: {nvidia.com/gpu: 1}}}");
        world.tick();
        assertThat(world.pass().status().cluster().counts().ready()).isEqualTo(1);
    }

    @Test
    void aClusterIsUnhealthyOnlyPastBothTheCountAndTheShare() {
        record Case(int nodes, int unready, boolean grows) {}
        for (Case each : List.of(new Case(4, 3, true), new Case(9, 4, true), new Case(8, 4, false))) {
            World world = new World();
            world.group("old", each.nodes(), each.nodes(), each.nodes());
            FakeGroup spare = world.group("spare", 0, 1, 0);
            IntStream.rangeClosed(1, each.unready()).forEach(n -> world.cluster.setReady("old-" + n, false));
            world.cluster.deploy("web", 10, "3");

            world.tick();

            assertThat(spare.target == 1).as(each.toString()).isEqualTo(each.grows());
            assertThat(world.about("old-1").reason().code().equals("ClusterUnhealthy"))
                    .isEqualTo(!each.grows());
        }
    }

    @Test
    void anUnhealthyGroupDoesNotGrow() {
        World world = new World();
        FakeGroup sick = world.group("sick", 5, 9, 5);
        world.group("well", 6, 6, 6);
        IntStream.rangeClosed(1, 4).forEach(n -> world.cluster.setReady("sick-" + n, false));
        world.cluster.deploy("web", 10, "3");

        world.tick();

        assertThat(sick.orders).isEmpty();
        assertThat(world.about("sick").reason()).isEqualTo(HealthReason.GROUP_UNHEALTHY);
    }

    @Test
    void withoutScaleUpFromZeroAClusterWithNoReadyNodeIsLeftAlone() {
        World world = new World("--scale-up-from-zero=false");
        FakeGroup pool = world.group("pool", 0, 1, 0);
        world.cluster.deploy("web", 1, "3");

        world.tick();

        assertThat(pool.orders).isEmpty();
        assertThat(world.saying("NoReadyNodes")).isNotEmpty();
    }

    @Test
    void anObserverDecidesAsUsualAndCarriesNothingOut() {
        World world = new World(World.IMPATIENT);
        world.acting = false;
        FakeGroup pool = needingOneNode(world, FakeGroup.Mood.WORKS);
        FakeGroup idle = world.group("idle", 0, 1, 1);
        world.cluster.change("idle-1", "{spec: {taints: [{key: theirs, effect: NoSchedule}]}}");
        world.hook = call -> {
            throw new AssertionError(call);
        };

        world.run("15s");

        assertThat(world.saying("ScaledUpGroup")).hasSize(3);
        assertThat(world.about("idle-1").action()).isEqualTo(Action.DRAIN);
        assertThat(List.of(pool.target, idle.target)).containsExactly(1, 1);
    }

    private static FakeGroup needingOneNode(World world, FakeGroup.Mood mood) {
        FakeGroup pool = world.group("pool", 1, 5, 1);
        pool.mood = mood;
        world.cluster.deploy("web", 2, "3");
        return pool;
    }
}
