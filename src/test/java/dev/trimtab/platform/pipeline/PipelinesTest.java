package dev.trimtab.platform.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Failure;
import dev.trimtab.platform.cluster.Broadcast;
import dev.trimtab.platform.cluster.Source;
import dev.trimtab.platform.reporting.Journal;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole chains in virtual time. A pass runs only when the test gives it a thread. */
class PipelinesTest {
    private final Journal journal = new Journal(Set.of());
    private final VirtualTime time = new VirtualTime();
    private final Deque<Runnable> threads = new ArrayDeque<>();

    @AutoClose
    private final Pipelines pipelines = new Pipelines(journal, new SimpleMeterRegistry(), time, time, threads::add);

    private final Broadcast<String> events = new Broadcast<>();
    private final List<String> passes = new ArrayList<>();
    private Function<String, Pass.Result> result = _ -> Pass.Result.NOTHING;
    private Source source = Optional::empty;

    @Test
    void aFloodDuringAPassCostsOneMorePass() {
        start(Pace.AT_ONCE);
        result = key -> flood(key, 100_000);

        send("a");
        run(10_000);

        assertThat(passes).containsExactly("a at 0", "a at 0");
    }

    @Test
    void eachKeyWaitsForAPauseInItsOwnEvents() {
        start(Pace.debounced(Duration.ofMillis(100), Duration.ofHours(1)));

        send("a", "b");
        run(60);
        send("a");
        run(1_000);

        assertThat(passes).containsExactly("b at 100", "a at 160");
    }

    @Test
    void eventsThatNeverPauseAreStillServedAtTheEndOfTheWindow() {
        start(Pace.debounced(Duration.ofHours(1), Duration.ofMillis(200)));

        for (int event = 0; event < 45; event++) {
            send("a");
            run(10);
        }

        assertThat(passes).containsExactly("a at 200", "a at 400");
    }

    @ParameterizedTest
    @CsvSource({"2, 300", "50, 2400"})
    void onlyAFloodIsFollowedByARest(int eventsInThePass, int nextPass) {
        start(Pace.AT_ONCE.restingAfterFloods(Duration.ofHours(1)));
        result = key -> {
            time.advance(passes.size() == 1 ? 300 : 0);
            return flood(key, eventsInThePass);
        };

        send("a");
        run(10_000);

        assertThat(passes).containsExactly("a at 0", "a at " + nextPass);
    }

    @Test
    void aKeyThatFailsIsRetriedAfterGrowingPausesAndStopsNoOther() {
        start(Pace.AT_ONCE);
        result = key -> {
            if (key.equals("bad") && passes.size() < 4) {
                throw new Failure("no luck");
            }
            return Pass.Result.NOTHING;
        };

        send("bad", "good");
        run(10_000);

        assertThat(passes).containsExactly("bad at 0", "good at 0", "bad at 250", "bad at 750");
        assertThat(journal.after(0))
                .anyMatch(entry -> entry.decision().message().contains("failed on bad and will retry: no luck"));
    }

    @Test
    void aNamespaceWhosePassesHangLeavesThreadsForTheOthers() {
        start(Pace.AT_ONCE);

        IntStream.range(0, 100).forEach(n -> events.send("noisy/" + n));
        events.send("quiet/a");

        assertThat(threads).hasSize(3);
        threads.removeLast().run();
        assertThat(passes).containsExactly("quiet/a at 0");
        run(0);
        assertThat(passes).hasSize(101);
    }

    @Test
    void aKeyComesBackAtTheTimeThatADecisionNamesOrAtItsIntervalUntilItHasGone() {
        start(Pace.debounced(Duration.ofMillis(10), Duration.ofSeconds(1)).atLeastEvery(Duration.ofSeconds(1)));
        Decision hold = Decision.hold(
                Instant.EPOCH, Scaler.NODES, Decision.wholeScaler(Scaler.NODES), CommonReason.PAUSED, "wait");
        result = _ -> List.of(
                        Pass.Result.of(hold.until(Instant.ofEpochMilli(200))), Pass.Result.NOTHING, Pass.Result.GONE)
                .get(passes.size() - 1);

        send("a");
        run(10_000);

        assertThat(passes).containsExactly("a at 10", "a at 200", "a at 1200");
    }

    @Test
    void nothingRunsUntilItsSourcesAreReadyAndItSaysWhatItWaitsFor() {
        source = () -> Optional.of("pods are being listed");
        start(Pace.AT_ONCE);
        send("a");
        run(1_000);
        assertThat(journal.latest()).anyMatch(decision -> decision.message().contains("waits: pods are being listed"));
        assertThat(passes).isEmpty();

        source = Optional::empty;
        run(1_000);

        assertThat(passes).containsExactly("a at 1250");
    }

    @Test
    void noPassStartsOnceThePipelinesAreClosed() {
        start(Pace.AT_ONCE);
        events.send("queued");

        pipelines.close();
        send("later");

        assertThat(passes).isEmpty();
    }

    @Test
    void aTriggerThatThrowsIsSubscribedToAgain() {
        List<String> keys = new CopyOnWriteArrayList<>();
        Pipelines.merge(events.stream().map(key -> key.substring(1)))
                .subscribe()
                .with(keys::add);

        events.send("");

        await().until(() -> {
            events.send("xa");
            return keys.contains("a");
        });
    }

    private void start(Pace pace) {
        events.stream()
                .plug(pipelines.debounce(pace))
                .plug(pipelines
                        .passes(Scaler.NODES, "test")
                        .needing(() -> source.waitingFor())
                        .perNamespace(2, key -> key.split("/", -1)[0], this::pass))
                .subscribe()
                .withSubscriber(pipelines.untilClosed());
    }

    private Pass.Result pass(String key, Instant now) {
        passes.add(key + " at " + now.toEpochMilli());
        return result.apply(key);
    }

    /** Sends events during the first pass. */
    private Pass.Result flood(String key, int count) {
        IntStream.range(0, passes.size() == 1 ? count : 0).forEach(_ -> events.send(key));
        return Pass.Result.NOTHING;
    }

    private void send(String... keys) {
        Stream.of(keys).forEach(events::send);
        run(0);
    }

    private void run(long millis) {
        for (long left = millis; left >= 0; left--) {
            while (!threads.isEmpty()) {
                threads.remove().run();
            }
            time.advance(Math.min(1, left));
        }
    }
}
