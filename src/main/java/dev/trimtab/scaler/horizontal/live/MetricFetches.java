package dev.trimtab.scaler.horizontal.live;

import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.metric.Metric;
import dev.trimtab.platform.threads.FairThreads;
import dev.trimtab.scaler.horizontal.replicas.AdapterReading;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Fetches each autoscaler's custom and external metrics, once a sync period whatever the answer. Fetches have threads of
 * their own, apart for the two APIs, and shared among namespaces, so a slow adapter holds up only the autoscalers that wait for it. */
public final class MetricFetches {
    private static final int FETCHES_OF_A_NAMESPACE = 32;
    private static final int FETCHES_IN_ALL = 128;

    /** With the wait for a thread. Until a round ends, the status shows the values of the one before. */
    private static final Duration LONGEST_ROUND = Duration.ofSeconds(30);

    public interface Fetcher {
        AdapterReading read(Metric.Adapted metric, String namespace, String podSelector);
    }

    /** One round of fetches. It is used once a pass has seen its answers. */
    private record Round(
            CompletableFuture<Map<Metric.Adapted, AdapterReading>> answers, Instant next, AtomicBoolean used) {}

    private final Fetcher fetcher;
    private final Duration period;
    private final FairThreads custom = new FairThreads("custom-metrics", FETCHES_OF_A_NAMESPACE, FETCHES_IN_ALL);
    private final FairThreads external = new FairThreads("external-metrics", FETCHES_OF_A_NAMESPACE, FETCHES_IN_ALL);
    private final Map<Ref.Id, Round> rounds = new ConcurrentHashMap<>();

    public MetricFetches(Fetcher fetcher, Duration period) {
        this.fetcher = fetcher;
        this.period = period;
    }

    /** The current readings, or empty while they are on their way; {@code arrived} is called when they have come. */
    Optional<Map<Metric.Adapted, AdapterReading>> readings(
            Autoscaler autoscaler, String podSelector, Instant now, Runnable arrived) {
        List<Metric.Adapted> metrics = autoscaler.adapted();
        if (metrics.isEmpty()) {
            return Optional.of(Map.of());
        }
        Round round = rounds.get(autoscaler.ref().id());
        if (round != null && !round.answers().isDone()) {
            return Optional.empty();
        }
        // An answer that took longer than the period is still used once, or a slow adapter's would never be.
        if (round != null && (!round.used().getAndSet(true) || round.next().isAfter(now))) {
            return Optional.of(round.answers().join())
                    .filter(answers -> answers.keySet().containsAll(metrics));
        }
        CompletableFuture<Map<Metric.Adapted, AdapterReading>> answers =
                fetch(metrics, autoscaler.ref().key().namespace(), podSelector);
        rounds.put(autoscaler.ref().id(), new Round(answers, now.plus(period), new AtomicBoolean()));
        var _ = answers.thenRun(arrived);
        return Optional.empty();
    }

    /** When the next round is due, if that is still ahead. */
    Optional<Instant> next(Ref.Id autoscaler, Instant now) {
        return Optional.ofNullable(rounds.get(autoscaler)).map(Round::next).filter(now::isBefore);
    }

    void forget(Ref.Id autoscaler) {
        rounds.remove(autoscaler);
    }

    private CompletableFuture<Map<Metric.Adapted, AdapterReading>> fetch(
            List<Metric.Adapted> metrics, String namespace, String podSelector) {
        Map<Metric.Adapted, AdapterReading> answers = new ConcurrentHashMap<>();
        return CompletableFuture.allOf(metrics.stream()
                        .map(metric -> (metric instanceof Metric.External ? external : custom)
                                .submit(namespace, () -> fetcher.read(metric, namespace, podSelector))
                                .completeOnTimeout(
                                        new AdapterReading.Failed(
                                                "the adapter is too slow for this namespace's metrics, and gave no answer within "
                                                        + Durations.format(LONGEST_ROUND)),
                                        LONGEST_ROUND.toMillis(),
                                        TimeUnit.MILLISECONDS)
                                .exceptionally(failure -> new AdapterReading.Failed(failure.toString()))
                                .thenAccept(reading -> answers.put(metric, reading)))
                        .toArray(CompletableFuture<?>[]::new))
                .thenApply(_ -> Map.copyOf(answers));
    }
}
