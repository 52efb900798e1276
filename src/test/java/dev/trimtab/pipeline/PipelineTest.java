package dev.trimtab.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.cluster.Broadcast;
import dev.trimtab.cluster.Source;
import dev.trimtab.decision.CommonReason;
import dev.trimtab.decision.Decision;
import dev.trimtab.decision.Scaler;
import dev.trimtab.model.Failure;
import dev.trimtab.reporting.Journal;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PipelineTest {
    private final Journal journal = new Journal(Set.of());
    private final Pipelines pipelines = new Pipelines(journal, new SimpleMeterRegistry(), InstantSource.system());
    private final Broadcast<String> events = new Broadcast<>();
    private final List<String> passes = new CopyOnWriteArrayList<>();

    @AfterEach
    void stop() {
        pipelines.close();
    }

    @Test
    void aFloodDuringAPassCostsOneMorePass() {
        CountDownLatch release = new CountDownLatch(1);
        builder().start((key, _) -> {
            passes.add(key);
            Uninterruptibles.awaitUninterruptibly(release);
            return Pass.Result.NOTHING;
        });
        events.send("a");
        await().until(() -> passes.size() == 1);
        IntStream.range(0, 100_000).forEach(_ -> events.send("a"));
        release.countDown();
        await().until(() -> passes.size() >= 2);
        events.send("last");
        await().untilAsserted(() -> assertThat(passes).containsExactly("a", "a", "last"));
    }

    @Test
    void onlyAFloodIsFollowedByARest() {
        List<Instant> times = new CopyOnWriteArrayList<>();
        builder()
                .restAfterFloods(Duration.ofHours(1))
                .atLeastEvery(Duration.ofHours(1))
                .start((key, now) -> {
                    passes.add(key);
                    if (key.equals("flooded")) {
                        times.add(now);
                    }
                    if (Collections.frequency(passes, key) == 1) {
                        IntStream.range(0, key.equals("flooded") ? 50 : 2).forEach(_ -> events.send(key));
                        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(300));
                    }
                    return Pass.Result.NOTHING;
                });
        events.send("flooded");
        events.send("quiet");
        await().untilAsserted(() -> assertThat(passes).containsExactly("flooded", "quiet", "quiet", "flooded"));
        assertThat(times.get(1)).isAfter(times.get(0).plusSeconds(2));
    }

    @Test
    void aKeyThatFailsIsRetriedAndStopsNoOther() {
        builder().start((key, _) -> {
            passes.add(key);
            if (Collections.frequency(passes, "bad") < 3 && key.equals("bad")) {
                throw new Failure("no luck");
            }
            return Pass.Result.NOTHING;
        });
        events.send("bad");
        events.send("good");
        await().untilAsserted(() -> assertThat(passes).containsExactlyInAnyOrder("bad", "good", "bad", "bad"));
        assertThat(journal.after(0))
                .anyMatch(entry -> entry.decision().message().contains("failed on bad and will retry: no luck"));
    }

    @Test
    void aSlowKeyHoldsUpNoOther() {
        CountDownLatch otherRan = new CountDownLatch(1);
        builder().concurrency(2).start((key, _) -> {
            if (key.equals("slow")) {
                Uninterruptibles.awaitUninterruptibly(otherRan);
            }
            passes.add(key);
            otherRan.countDown();
            return Pass.Result.NOTHING;
        });
        events.send("slow");
        events.send("quick");
        await().untilAsserted(() -> assertThat(passes).containsExactly("quick", "slow"));
    }

    @Test
    void aNamespaceWhosePassesHangLeavesThreadsForTheOthers() {
        CompletableFuture<String> release = new CompletableFuture<>();
        builder()
                .concurrencyPerNamespace(2, key -> key.substring(0, 5))
                .start((key, now) -> note(key.startsWith("noisy") ? release.join() : key, now));

        IntStream.range(0, 100).forEach(n -> events.send("noisy" + n));
        events.send("quiet");

        await().untilAsserted(() -> assertThat(passes).containsExactly("quiet"));
        release.complete("noisy");
        await().until(() -> passes.size() == 101);
    }

    @Test
    void itWakesAtTheTimeThatADecisionNames() {
        List<Instant> times = new CopyOnWriteArrayList<>();
        builder().start((_, now) -> {
            times.add(now);
            Decision hold =
                    Decision.hold(now, Scaler.NODES, Decision.wholeScaler(Scaler.NODES), CommonReason.PAUSED, "wait");
            return Pass.Result.of(hold.until(times.size() == 1 ? now.plusMillis(200) : null));
        });
        events.send("a");
        await().until(() -> times.size() == 2);
        assertThat(times.get(1)).isAfter(times.get(0).plusMillis(190));
    }

    @Test
    void eventsThatNeverPauseAreStillServedAfterTheLongestWait() {
        builder().debounce(Duration.ofHours(1), Duration.ofMillis(200)).start(this::note);
        await().pollInterval(Duration.ofMillis(10)).until(() -> {
            events.send("a");
            return !passes.isEmpty();
        });
    }

    @Test
    void nothingRunsUntilItsSourcesAreReadyAndItSaysWhatItWaitsFor() {
        AtomicBoolean synced = new AtomicBoolean();
        builder()
                .needs(List.<Source>of(() -> synced.get() ? Optional.empty() : Optional.of("pods are being listed")))
                .start(this::note);
        events.send("a");
        await().untilAsserted(() -> assertThat(journal.standing())
                .anyMatch(decision -> decision.message().contains("waits: pods are being listed")));
        assertThat(passes).isEmpty();
        synced.set(true);
        await().untilAsserted(() -> assertThat(passes).containsExactly("a"));
    }

    @Test
    void aTriggerThatThrowsIsSubscribedToAgain() {
        pipelines
                .<String>of(Scaler.NODES, "test")
                .on(events.stream().map(key -> key.substring(1)))
                .start(this::note);
        events.send("");
        await().until(() -> {
            events.send("xa");
            return passes.contains("a");
        });
    }

    private Pass.Result note(String key, Instant now) {
        passes.add(key);
        return Pass.Result.NOTHING;
    }

    private Pipelines.Builder<String> builder() {
        return pipelines.<String>of(Scaler.NODES, "test").on(events.stream());
    }
}
