package dev.trimtab.tools.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.testing.Builders;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The cheapest nodes, with every scaler on the simulator's world. */
class ConsolidationTest {
    private static Play play(String flags, int large, String rest) {
        return Play.coordinated("""
                duration: 12h
                flags: [%s]
                nodeGroups:
                  - {name: large, cpu: 32, memory: 128Gi, size: %s, max: 5, price: 1.536}
                  - {name: medium, cpu: 8, memory: 32Gi, max: 20, price: 0.384}
                  - {name: small, cpu: 4, memory: 16Gi, max: 20, price: 0.192}
                """.formatted(flags, large) + rest);
    }

    private static double price(Play play) {
        return play.simulation.world().cloud().pricePerHour();
    }

    @Test
    void aLargeNodeThatIsMostlyIdleGivesWayToSmallOnesAndThenNothingMoreHappens() {
        Play play = play("--consolidate", 1, Play.deployment("web", 6, "1900m"));
        play.until("12h", () -> assertThat(play.ready("web")).isGreaterThanOrEqualTo(6));

        assertThat(price(play)).isCloseTo(0.576, within(1e-9));
        assertThat(play.taken(Scaler.NODES, Action.CONSOLIDATE))
                .singleElement()
                .satisfies(move -> assertThat(move.facts()).containsEntry("savingPerHour", "0.96"));
        assertThat(play.decisions.getLast().time()).isBefore(play.at("30m"));
        assertThat(play.about(play.pods("web").getFirst().nodeName(), "consolidation")
                        .reason()
                        .code())
                .isEqualTo("NothingCheaper");
    }

    @Test
    void asAControlItStaysWithoutTheFlag() {
        assertThat(price(play("", 1, Play.deployment("web", 6, "1900m")).until("2h")))
                .isEqualTo(1.536);
    }

    @Test
    void nodesAreEmptiedAlthoughAllAreAboveTheUtilizationThreshold() {
        Play play = play("--consolidate", 3, Play.deployment("web", 60, "1")).until("2h");

        assertThat(price(play)).isLessThanOrEqualTo(2 * 1.536);
        assertThat(play.simulation.finish().pendingPodHours()).isZero();
    }

    @Test
    void aSavingThatIsNotWorthItsEvictionsIsLeft() {
        Play play = Play.coordinated("""
    duration: 2h
    flags: [--consolidate]
    nodeGroups: [{name: old, cpu: 4, memory: 16Gi, size: 1, max: 2, price: 0.2}, {name: new, cpu: 4, memory: 16Gi, max: 2, price: 0.195}]
    """ + Play.deployment("web", 7, "500m")).until("2h");

        assertThat(play.about("old-1", "consolidation").reason().code()).isEqualTo("SavingTooSmall");
        assertThat(play.simulation.finish().evictions()).isZero();
    }

    @Test
    void roomThatWasInUseAMomentAgoIsKept() {
        String edits = IntStream.range(0, 24)
                .mapToObj(turn ->
                        "{at: " + (5 * turn + 1) + "m, workload: web, replicas: " + (turn % 2 == 0 ? 18 : 31) + "}")
                .collect(Collectors.joining(", "));
        Play play = play("--consolidate", 1, "edits: [" + edits + "]" + Play.deployment("web", 31, "1"))
                .until("114m");

        assertThat(play.taken(Scaler.NODES, Action.CONSOLIDATE)).isEmpty();
        assertThat(play.about("large-1", "consolidation").reason().code()).isEqualTo("RoomNeededSoon");
    }

    @Test
    void aSingleReplicaThatCannotSurgeIsNotStoppedForASaving() {
        Play play = play(
                        "--consolidate",
                        1,
                        Builders.workload(
                                "StatefulSet", "db", 1, "containers: [{name: main, resources: {requests: {cpu: 1}}}]"))
                .until("2h");

        assertThat(play.about("large-1", "consolidation").message())
                .contains("is the only one of StatefulSet default/db");
        assertThat(play.simulation.finish().evictions()).isZero();
    }

    @Test
    void thePriceExpanderBuysAMixOfGroupsAtOnce() {
        Play play = Play.coordinated("""
    duration: 10m
    flags: [--expander=price]
    nodeGroups: [{name: large, cpu: 16, memory: 64Gi, max: 5, price: 0.6}, {name: small, cpu: 4, memory: 16Gi, min: 1, max: 20, price: 0.2}]
    edits: [{at: 1m, workload: web, replicas: 24}]
    """ + Play.deployment("web", 4, "1")).until("10m");

        assertThat(price(play)).isCloseTo(0.6 + 2 * 0.2, within(1e-9));
        assertThat(play.taken(Scaler.NODES, Action.SCALE_UP))
                .extracting(Decision::time)
                .containsOnly(play.at("1m"));
        assertThat(play.ready("web")).isEqualTo(24);
    }

    @Test
    void thePriceExpanderCountsWhatDaemonSetsTakeOfEachNode() {
        Play play = Play.coordinated("""
    duration: 10m
    flags: [--expander=price]
    nodeGroups: [{name: large, cpu: 8, memory: 32Gi, max: 5, price: 0.44}, {name: small, cpu: 2, memory: 8Gi, min: 1, max: 20, price: 0.1}]
    edits: [{at: 1m, workload: web, replicas: 8}]
    """ + Play.deployment("web", 1, "1")
                        + Builders.workload(
                                "DaemonSet",
                                "agent",
                                1,
                                "containers: [{name: main, resources: {requests: {cpu: 500m}}}]"))
                .until("10m");

        assertThat(price(play)).isCloseTo(0.44 + 0.1, within(1e-9));
    }
}
