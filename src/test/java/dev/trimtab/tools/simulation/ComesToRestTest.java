package dev.trimtab.tools.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.trimtab.core.decision.Action;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** {@code -Drest.seeds=10000} runs more clusters, and {@code -Drest.trace=SEED} prints one with all that is done in it. */
class ComesToRestTest {
    private static final int QUICK = 100;
    private static final Duration USUAL_PAUSE = Duration.ofDays(1);

    @Test
    void underSteadyDemandEveryPromiseIsKept() {
        assertThat(happenedWith())
                .contains(
                        "nodes scale-up",
                        "nodes evict",
                        "nodes check",
                        "vertical evict",
                        "vertical resize",
                        "horizontal scale-up",
                        "resizer resize");
    }

    @Test
    void consolidationAndSurgeKeepThemToo() {
        assertThat(happenedWith("--consolidate", "--expander=price"))
                .contains("nodes consolidate", "nodes roll-back", "SurgeFinished");
    }

    private static Multiset<String> happenedWith(String... flags) {
        Long traced = Long.getLong("rest.trace");
        LongStream seeds = traced == null
                ? LongStream.range(0, Integer.getInteger("rest.seeds", QUICK)).parallel()
                : LongStream.of(traced);
        Multiset<String> happened = ConcurrentHashMultiset.create();
        List<String> broken = seeds.boxed()
                .flatMap(seed -> {
                    RandomCluster cluster = new RandomCluster(seed, flags);
                    if (traced != null) {
                        System.out.println(cluster.yaml);
                    }
                    Observation run = new Observation(cluster, USUAL_PAUSE, decision -> {
                        if (traced != null
                                && decision.action() != Action.HOLD
                                && decision.action() != Action.RECOMMEND) {
                            System.out.println(decision.time() + " " + decision.subject() + ": " + decision.message());
                        }
                    });
                    happened.addAll(run.happened.elementSet());
                    return run.broken.entrySet().stream().map(entry -> "seed " + seed + ": " + entry);
                })
                .toList();

        System.out.println("Clusters in which each thing happened: " + TreeMultiset.create(happened));
        assertThat(broken).isEmpty();
        return happened;
    }

    @Test
    void withoutTheCheckOfOutcomesSomeClusterNeverRests() {
        assertThat(anyBreaks(Observation.Promise.REST, Duration.ZERO)).isTrue();
    }

    @Test
    void withoutTheGatesCountOfReadyPodsSomeWorkloadLosesTooMany() {
        assertThat(anyBreaks(Observation.Promise.READY, USUAL_PAUSE, "--drain-tolerance=1", "--eviction-tolerance=1"))
                .isTrue();
    }

    private static boolean anyBreaks(Observation.Promise promise, Duration longestPause, String... flags) {
        return LongStream.range(0, QUICK)
                .anyMatch(seed -> new Observation(new RandomCluster(seed, flags), longestPause, _ -> {})
                        .broken.containsKey(promise));
    }
}
