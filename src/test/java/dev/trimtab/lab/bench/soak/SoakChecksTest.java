package dev.trimtab.lab.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.scaler.nodes.provider.PoolBounds;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class SoakChecksTest {
    private static final Instant START = Instant.EPOCH;
    private static final Instant END = START.plusSeconds(600);

    private Evidence.Pods pods = new Evidence.Pods(2, 5, 0, 5, 1);
    private Evidence.Pool pool = new Evidence.Pool(sizes(3, 6), 3, 3, List.of());
    private List<Evidence.Saved> checkpoints =
            List.of(new Evidence.Saved(START, START, 3), new Evidence.Saved(START, END, 9));
    private List<String> marked = List.of();
    private List<String> unsettled = List.of();
    private int lateActions;
    private Evidence.Moves moves = new Evidence.Moves(1, 1, false, 0);
    private List<String> crashes = List.of();
    private Map<String, Integer> faults = Map.of("410s", 1);
    private @Nullable List<Long> heap = List.of(100L, 130L, 105L);

    @Test
    void aCleanRunPasses() {
        assertThat(checks()).extracting(Check::result).containsOnly(Check.Result.OK);
    }

    @Test
    void tooFewReadyPodsOrAPlainDeletionBreakTheBudgets() {
        pods = new Evidence.Pods(1, 5, 0, 5, 1);
        assertThat(failed()).containsExactly("budgets");
        pods = new Evidence.Pods(2, 5, 1, 5, 1);
        assertThat(failed()).containsExactly("budgets");
    }

    @Test
    void aMachineWithAPodOnItWasNeeded() {
        pool = new Evidence.Pool(sizes(3, 6), 3, 3, List.of("default/web on workers-4"));
        assertThat(failed()).containsExactly("nodes");
    }

    @Test
    void thePodThatMustStayHasNoSuccessor() {
        pods = new Evidence.Pods(2, 5, 0, 5, 2);
        assertThat(failed()).containsExactly("nodes");
    }

    @Test
    void bothBoundsCount() {
        pool = new Evidence.Pool(sizes(2, 6), 3, 3, List.of());
        assertThat(failed()).containsExactly("bounds");
        pool = new Evidence.Pool(sizes(3, 7), 3, 3, List.of());
        assertThat(failed()).containsExactly("bounds");
    }

    @Test
    void historyMustNeitherShrinkNorStartAgainNorStop() {
        Evidence.Saved early = new Evidence.Saved(START, START, 3);
        for (List<Evidence.Saved> versions : List.of(
                List.of(early, new Evidence.Saved(START, END, 2)),
                List.of(early, new Evidence.Saved(START.plusSeconds(1), END, 9)),
                List.of(early),
                List.<Evidence.Saved>of())) {
            checkpoints = versions;
            assertThat(failed()).containsExactly("history");
        }
    }

    @Test
    void whatIsLeftOverFailsItsCheck() {
        marked = List.of("workers-1 cordoned");
        unsettled = List.of("the pool has 4 machines");
        crashes = List.of("OutOfMemoryError");
        lateActions = 1;
        assertThat(failed()).containsExactly("marks", "work", "rest", "crashes");
    }

    @Test
    void aRunInWhichNothingHappenedProvesNothing() {
        faults = Map.of("410s", 0);
        pool = new Evidence.Pool(sizes(3, 3), 0, 0, List.of());
        assertThat(failed()).containsExactly("faults", "work");
    }

    @Test
    void aHeapThatGrowsOrWasHardlySampledFails() {
        heap = List.of(100L, 105L, 111L);
        assertThat(failed()).containsExactly("heap");
        heap = List.of(100L, 100L);
        assertThat(failed()).containsExactly("heap");
    }

    @Test
    void aHeapThatCannotBeMeasuredIsNotCalledFlat() {
        heap = null;
        assertThat(checks().getLast().result()).isEqualTo(Check.Result.SKIPPED);
    }

    @Test
    void movesAndSurgesMustHappenAndLeaveNeitherAGapNorAPod() {
        for (Evidence.Moves bad : List.of(
                new Evidence.Moves(0, 1, false, 0),
                new Evidence.Moves(1, 0, false, 0),
                new Evidence.Moves(1, 1, true, 0),
                new Evidence.Moves(1, 1, false, 1))) {
            moves = bad;
            assertThat(failed()).containsExactly("moves");
        }
    }

    private static List<Evidence.Sizes> sizes(int smallest, int largest) {
        return List.of(new Evidence.Sizes(new PoolBounds(3, 6, "workers"), smallest, largest));
    }

    private List<String> failed() {
        return checks().stream()
                .filter(check -> check.result() == Check.Result.FAILED)
                .map(Check::name)
                .toList();
    }

    private List<Check> checks() {
        return SoakChecks.of(new Evidence(
                pods, pool, moves, checkpoints, marked, unsettled, lateActions, crashes, faults, heap, END));
    }
}
