package dev.trimtab.scaler.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.cost.GroupPrices;
import dev.trimtab.core.decision.CommonReason;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Consolidation on a cloud that fails, and under leaders that die. All nodes have 4 cores. */
class ConsolidationFaultsTest {
    private final World world = new World(
            "--consolidate", "--expander=price", "--scale-down-unneeded-time=2m", "--scale-down-delay-after-add=1m");
    private final FakeCluster cluster = world.cluster;
    private final FakeGroup onDemand = priced(world.group("on-demand", 0, 10, 1), 0.2);
    private final FakeGroup spot = priced(world.group("spot", 0, 10, 0), 0.06);

    ConsolidationFaultsTest() {
        cluster.run("web", "1500m", "on-demand-1", "on-demand-1");
    }

    @Test
    void noPodIsEvictedBeforeTheNewNodeIsReady() {
        world.hook = call -> {
            if (call.equals("before evict")) {
                assertThat(cluster.truth.node("spot-1")).isPresent();
            }
        };
        world.run("1h");

        assertThat(cluster.evictions).hasSize(2);
        assertThat(List.of(onDemand.target, spot.target)).containsExactly(0, 1);
        assertThat(world.saying("Consolidated"))
                .singleElement()
                .satisfies(decision -> assertThat(decision.facts()).containsEntry("savingPerHour", "0.14"));
    }

    @Test
    void workReturnsToSpotWhenSpotReturns() {
        spot.mood = FakeGroup.Mood.FAILS_CREATING;
        world.run("1h");
        assertThat(cluster.evictions).isEmpty();
        assertThat(spot.orders).hasSizeBetween(1, 3);

        spot.mood = FakeGroup.Mood.WORKS;
        world.run("3h");
        assertThat(List.of(onDemand.target, spot.target)).containsExactly(0, 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"before grow", "after grow", "after edit", "after evict", "before delete", "after delete"})
    void aNewLeaderFinishesTheMoveAndBuysNothingTwice(String moment) {
        AtomicBoolean crashed = new AtomicBoolean();
        world.hook = call -> {
            if (call.equals(moment) && !crashed.getAndSet(true)) {
                throw new World.Crash();
            }
        };
        world.run("2h");

        assertThat(crashed).isTrue();
        assertThat(spot.orders).containsExactly(1);
        assertThat(List.of(onDemand.target, spot.target)).containsExactly(0, 1);
        assertThat(cluster.truth.unboundPods()).isEmpty();
    }

    @Test
    void aMoveWhosePodsAreRefusedIsUndoneAndNotRepeatedByTheNextLeader() {
        cluster.refuses = (_, node) -> node.name().startsWith("spot");
        world.run("8m");
        assertThat(world.saying("ExpectationFailed")).isNotEmpty();
        world.restart();
        world.run("8m");

        assertThat(world.saying("Consolidating")).hasSize(1);
        assertThat(cluster.evictions).hasSize(1);
        assertThat(cluster.truth.unboundPods()).isEmpty();
        world.assertInService("on-demand-1");

        world.run("6h");
        assertThat(world.saying("Consolidating")).as("after pauses that grow").hasSizeBetween(2, 5);
    }

    @Test
    void theMoveIsCheckedAgainOnceTheNewNodeIsThere() {
        world.hook = call -> {
            if (call.equals("after grow")) {
                cluster.pod("backup", "on-demand-1", "annotations: {" + FakeCluster.CA + "safe-to-evict: 'false'}", "");
            }
        };
        world.run("1h");

        assertThat(spot.orders).containsExactly(1);
        assertThat(spot.target).isZero();
        assertThat(cluster.evictions).isEmpty();
    }

    @Test
    void anObserverShowsTheMoveAndItsSaving() {
        world.acting = false;
        world.run("10m");

        assertThat(world.saying("Consolidating"))
                .isNotEmpty()
                .allMatch(decision -> decision.message()
                        .contains("on-demand-1 gives way to 1 of group spot, which saves 0.14 an hour"));
        assertThat(spot.orders).isEmpty();
    }

    @Test
    void aPauseHoldsEveryMove() {
        world.brake = new Brakes.Brake(CommonReason.PAUSED, "paused");
        world.run("30m");

        assertThat(spot.orders).isEmpty();
    }

    @Test
    void aGroupWithoutAPriceIsNotFree() {
        spot.reading = UnaryOperator.identity();
        world.run("30m");

        assertThat(spot.orders).isEmpty();
        assertThat(world.saying("NothingCheaper")).isNotEmpty();
    }

    @Test
    void aNodeThatIsAboutToBeTakenBackIsReplacedAtOnceAndOnlyOnce() {
        cluster.change(
                "on-demand-1", "{spec: {taints: [{key: aws-node-termination-handler/spot-itn, effect: NoSchedule}]}}");
        world.tick();
        assertThat(spot.orders).containsExactly(1);

        world.run("110s");
        assertThat(spot.orders).containsExactly(1);
        assertThat(spot.target).isOne();
    }

    private static FakeGroup priced(FakeGroup group, double perHour) {
        group.reading = read -> read.withPrices(new GroupPrices(perHour, Map.of(), ""));
        return group;
    }
}
