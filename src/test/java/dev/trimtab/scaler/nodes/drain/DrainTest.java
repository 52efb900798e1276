package dev.trimtab.scaler.nodes.drain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.model.Failure;
import dev.trimtab.scaler.nodes.FakeCluster;
import dev.trimtab.scaler.nodes.FakeGroup;
import dev.trimtab.scaler.nodes.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** In each test pool-2 is due at once, and pool-1 has room for its pods. */
class DrainTest {
    private static final String DAEMON = "annotations: {" + FakeCluster.CA + "daemonset-pod: 'true'%s}";

    private World world = new World();
    private FakeGroup pool = start();

    @Test
    void aDrainTaintsWaitsEvictsAndOnlyThenDeletes() {
        world.cluster.run("web", "500m", "pool-2", "pool-2");
        List<String> calls = new ArrayList<>();
        world.hook = calls::add;

        world.tick();
        assertThat(DrainRecord.of(world.cluster.node("pool-2")))
                .contains(new DrainRecord(DrainRecord.Phase.DRAINING, true, world.now.minus(World.TICK), "pool"));
        assertThat(world.cluster.evictions).isEmpty();
        world.run("30s");

        assertThat(calls)
                .containsSubsequence(
                        "after edit",
                        "after list",
                        "after evict",
                        "after evict",
                        "after edit",
                        "after list",
                        "before delete");
        assertThat(pool.deleted).containsExactly("pool-2");
        assertThat(world.scaler().drains().all()).isEmpty();
    }

    @Test
    void aBudgetPacesEvictionsAndOneThatNeverGivesWayRollsTheDrainBack() {
        world.cluster.run("web", "500m", "pool-2", "pool-2");
        world.cluster.budget("web", 1);
        world.run("1m");
        assertThat(world.cluster.evictions)
                .extracting(FakeCluster.Eviction::time)
                .doesNotHaveDuplicates()
                .hasSize(2);

        start();
        world.cluster.pod(
                "db", "pool-2", "labels: {app: db}, annotations: {" + FakeCluster.CA + "safe-to-evict: 'true'}", "");
        world.tick();
        world.cluster.deploy("db", 0, "1");
        world.cluster.budget("db", 0);
        world.cluster.frozen = true;
        world.run("2m");
        assertThat(world.about("pool-2").message()).contains("default/db cannot be evicted");
        world.run("20s");
        assertRolledBack("disruption budget");
    }

    @Test
    void theSharedDisruptionBudgetLetsOnePodGoAtATime() {
        world.limitDisruptions(1);
        world.cluster.run("web", "300m", "pool-2", "pool-2", "pool-2");

        world.run("1m");

        assertThat(world.cluster.evictions)
                .extracting(FakeCluster.Eviction::time)
                .doesNotHaveDuplicates()
                .hasSize(3);
        assertThat(pool.deleted).containsExactly("pool-2");
    }

    @Test
    void priorityBandsGoInRisingOrderEachWithItsGrace() {
        start("--drain-priority-config=1000:20,0:10");
        world.cluster.deploy("high", 1, "100m", "priority: 2000");
        world.cluster.deploy("low", 1, "100m", "priority: -5");
        List.of("high", "low").forEach(app -> world.cluster.bind(app, "pool-2"));

        world.run("1m");

        assertThat(world.cluster.evictions)
                .extracting(eviction -> eviction.grace().toSeconds())
                .containsExactly(10L, 20L);
        assertThat(world.cluster.evictions)
                .extracting(FakeCluster.Eviction::time)
                .doesNotHaveDuplicates();
    }

    @Test
    void daemonSetPodsAreEvictedFromOccupiedNodesOrWhereTheyAskForIt() {
        for (boolean occupied : List.of(false, true)) {
            start();
            world.cluster.pod("plain", "pool-2", DAEMON.formatted(""), "");
            world.cluster.pod(
                    "always", "pool-2", DAEMON.formatted(", " + FakeCluster.CA + "enable-ds-eviction: 'true'"), "");
            world.cluster.pod(
                    "never", "pool-2", DAEMON.formatted(", " + FakeCluster.CA + "enable-ds-eviction: 'false'"), "");
            world.cluster.run("web", "100m", occupied ? "pool-2" : "pool-1");

            world.run("1m");

            assertThat(world.cluster.evictions.stream()
                            .map(FakeCluster.Eviction::pod)
                            .filter(DrainRules::daemon)
                            .map(pod -> pod.key().name()))
                    .containsExactlyInAnyOrderElementsOf(occupied ? List.of("plain", "always") : List.of("always"));
            assertThat(pool.deleted).hasSize(1);
        }
    }

    @Test
    void aPodGetsItsWholeGracePeriodUnlessAFlagLimitsIt() {
        world.cluster.stopTime = Duration.ofMinutes(25);
        world.cluster.deploy("encoder", 1, "100m", "terminationGracePeriodSeconds: 1800");
        world.cluster.bind("encoder", "pool-2");

        world.run("24m");
        assertThat(pool.deleted).isEmpty();
        world.run("3m");

        assertThat(world.cluster.evictions)
                .extracting(FakeCluster.Eviction::grace)
                .containsExactly(Duration.ofMinutes(30));
        assertThat(pool.deleted).containsExactly("pool-2");
    }

    @Test
    void aPodThatOutlastsTheLongestGraceRollsTheDrainBack() {
        start("--max-graceful-termination-sec=10");
        world.cluster.stopTime = Duration.ofHours(1);
        world.cluster.run("web", "100m", "pool-2");

        world.run("1m");

        assertRolledBack("has not ended within 40s");
    }

    @Test
    void aDelayAnnotationHoldsTheDeletionUntilItsTimeout() {
        world.cluster.change("pool-2", "{metadata: {annotations: {delay-deletion." + FakeCluster.CA + "backup: x}}}");

        world.run("2m");
        assertThat(pool.deleted).isEmpty();
        world.run("15s");

        assertThat(pool.deleted).hasSize(1);
    }

    @Test
    void whateverChangesUpToTheLastMomentStopsTheDeletion() {
        Map<String, Runnable> changes = Map.of(
                "Paused", () -> world.brake = new Brakes.Brake(CommonReason.PAUSED, "Paused"),
                "may not shrink", () -> pool.problem = "it is down",
                "reached its minimum", () -> pool.target--,
                "default/late", () -> world.cluster.pod("late", "pool-2", "labels: {}", ""));
        changes.forEach((why, change) -> {
            start();
            world.hook = call -> {
                if (call.equals("before list") && phase().equals(Optional.of(DrainRecord.Phase.DELETING))) {
                    change.run();
                }
            };

            world.run("15s");

            assertRolledBack(why);
        });
    }

    @Test
    void anAdministratorCanCallADrainOff() {
        Map.of(
                        "{spec: {unschedulable: false}}",
                        "somebody has removed",
                        "{metadata: {annotations: {" + DrainMarks.SCALE_DOWN_DISABLED + ": 'true'}}}",
                        "scale-down-disabled")
                .forEach((change, why) -> {
                    start();
                    world.tick();
                    world.cluster.change("pool-2", change);
                    world.tick();
                    assertRolledBack(why);
                });
    }

    @Test
    void aDrainThatIsCalledOffHalfWayEvictsNoMorePods() {
        Map.of(
                        "{spec: {unschedulable: false}}",
                        "somebody has removed",
                        "{spec: {taints: []}}",
                        "somebody has removed",
                        "{metadata: {annotations: {" + DrainMarks.SCALE_DOWN_DISABLED + ": 'true'}}}",
                        "scale-down-disabled")
                .forEach((change, why) -> {
                    start();
                    world.limitDisruptions(1);
                    world.cluster.run("web", "300m", "pool-2", "pool-2", "pool-2");
                    world.run("10s");
                    assertThat(world.cluster.evictions).hasSize(1);
                    world.cluster.change("pool-2", change);
                    world.run("1m");
                    assertThat(world.cluster.evictions).hasSize(1);
                    assertRolledBack(why);
                });
    }

    @Test
    void aViewThatDoesNotShowTheMarksYetEndsNoDrain() {
        world.cluster.run("web", "500m", "pool-2");
        world.tick();
        world.cluster.frozen = true;
        world.tick();
        assertThat(world.cluster.evictions).hasSize(1);
        world.cluster.frozen = false;
        world.run("30s");
        assertThat(pool.deleted).containsExactly("pool-2");
    }

    @Test
    void aRollBackLeavesACordonThatWasNotOursAndIsRetriedUntilItIsWritten() {
        world.cluster.change("pool-2", "{spec: {unschedulable: true}}");
        world.tick();
        world.hook = _ -> {
            throw new Failure("the API server is away");
        };
        world.run("1m");
        assertThat(phase()).isPresent();

        world.hook = _ -> {};
        world.tick();

        assertThat(world.cluster.node("pool-2")).matches(node -> node.cordoned() && !DrainMarks.ofDrain(node));
    }

    @Test
    void aDeletionWithoutAnAnswerIsNotRepeatedAndIsUndoneOnlyOnceItCannotHappen() {
        pool.mood = FakeGroup.Mood.ANSWERS_LATE;
        world.run("2m");
        assertThat(pool.deleted).hasSize(1);
        assertThat(world.saying("ScaleDownFailed")).isEmpty();

        start().mood = FakeGroup.Mood.LOSES_CALLS;
        world.run("1m");
        assertThat(phase()).contains(DrainRecord.Phase.DELETING);
        world.run("20s");
        assertRolledBack("has not deleted");
    }

    @Test
    void aNewLeaderFinishesADeletionThatMayHaveBeenSent() {
        for (String moment : List.of("before delete", "after delete")) {
            start();
            world.hook = call -> {
                if (call.equals(moment)) {
                    world.hook = _ -> {};
                    throw new World.Crash();
                }
            };

            world.run("1m");

            assertThat(pool.deleted).containsExactly("pool-2");
            assertThat(world.decisions).noneMatch(decision -> decision.action() == Action.ROLL_BACK);
        }
    }

    @Test
    void clusterAutoscalersLeftoversAreClearedFromManagedNodesOnly() {
        String left = "{spec: {unschedulable: true, taints: [{key: " + DrainMarks.TO_BE_DELETED
                + ", value: '1', effect: NoSchedule}]}}";
        world.group("theirs", 1, 1, 1);
        world.groups.remove("theirs");
        List.of("pool-1", "theirs-1").forEach(node -> world.cluster.change(node, left));

        world.tick();

        world.assertInService("pool-1");
        assertThat(world.cluster.node("theirs-1")).matches(DrainMarks::ofDrain);
    }

    @Test
    void drainsRunSideBySideUpToTheirLimits() {
        start("--max-drain-parallelism=2", "--max-scale-down-parallelism=4", "--node-delete-delay-after-taint=1m");
        world.group("used", 0, 3, 3);
        world.cluster.run("web", "100m", "used-1", "used-2", "used-3");

        world.run("30s");
        assertThat(world.scaler().drains().all())
                .extracting(drain -> drain.node().name())
                .containsExactlyInAnyOrder("pool-2", "used-1", "used-2");
        world.group("empty", 0, 3, 3);
        world.tick();

        assertThat(world.scaler().drains().all()).hasSize(4);
        assertThat(world.about("empty-3").message()).contains("--max-scale-down-parallelism");
    }

    private FakeGroup start(String... flags) {
        world = new World(
                Stream.concat(Stream.of(World.IMPATIENT), Arrays.stream(flags)).toArray(String[]::new));
        pool = world.group("pool", 1, 2, 2);
        world.cluster.run("busy", "2100m", "pool-1");
        return pool;
    }

    private Optional<DrainRecord.Phase> phase() {
        return DrainRecord.of(world.cluster.node("pool-2")).map(DrainRecord::phase);
    }

    private void assertRolledBack(String why) {
        assertThat(world.decisions)
                .filteredOn(decision -> decision.action() == Action.ROLL_BACK)
                .singleElement()
                .satisfies(decision -> assertThat(decision.message()).contains(why));
        assertThat(pool.deleted).isEmpty();
        world.assertInService("pool-2");
    }
}
