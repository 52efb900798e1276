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
 * Fetches each autoscaler's adapter metrics and queries, once a sync period whatever the answer. Each of the three sources
 * has threads of its own, which are shared among namespaces, so a slow one holds up only the autoscalers that wait for it.
 */
public final class MetricFetches {
    private static final int FETCHES_OF_A_NAMESPACE = 32;
    private static final int FETCHES_IN_ALL = 128;

    /** Prometheus runs 20 queries at once by default, and has other users. */
    private static final int QUERIES_IN_ALL = 16;

    private static final int QUERIES_OF_A_NAMESPACE = 4;

    /** With the wait for a thread. Until a round ends, the status shows the values of the one before. */
    private static final Duration LONGEST_ROUND = Duration.ofSeconds(30);

    public interface Fetcher {
        AdapterReading read(Metric.Fetched metric, String namespace, String podSelector);
    }

    /** One round of fetches. It is used once a pass has seen its answers. */
    private record Round(
            CompletableFuture<Map<Metric.Fetched, AdapterReading>> answers, Instant next, AtomicBoolean used) {}

    private final Fetcher fetcher;
    private final Duration period;
    private final FairThreads custom = new FairThreads("custom-metrics", FETCHES_OF_A_NAMESPACE, FETCHES_IN_ALL);
    private final FairThreads external = new FairThreads("external-metrics", FETCHES_OF_A_NAMESPACE, FETCHES_IN_ALL);
    private final FairThreads queries = new FairThreads("queries", QUERIES_OF_A_NAMESPACE, QUERIES_IN_ALL);
    private final Map<Ref.Id, Round> rounds = new ConcurrentHashMap<>();

    public MetricFetches(Fetcher fetcher, Duration period) {
        this.fetcher = fetcher;
        this.period = period;
    }

    /** The current readings, or empty while they are on their way; {@code arrived} is called when they have come. */
    Optional<Map<Metric.Fetched, AdapterReading>> readings(
            Autoscaler autoscaler, String podSelector, Instant now, Runnable arrived) {
        List<Metric.Fetched> metrics = autoscaler.fetched();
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
        CompletableFuture<Map<Metric.Fetched, AdapterReading>> answers =
                fetch(metrics, autoscaler.ref().key().namespace(), podSelector);
        Instant next = metrics.stream().anyMatch(Metric.OfQuery.class::isInstance)
                ? Queries.periodEnd(now, period)
                : now.plus(period);
        rounds.put(autoscaler.ref().id(), new Round(answers, next, new AtomicBoolean()));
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

    private CompletableFuture<Map<Metric.Fetched, AdapterReading>> fetch(
            List<Metric.Fetched> metrics, String namespace, String podSelector) {
        Map<Metric.Fetched, AdapterReading> answers = new ConcurrentHashMap<>();
        return CompletableFuture.allOf(metrics.stream()
                        .map(metric -> threadsFor(metric)
                                .submit(namespace, () -> fetcher.read(metric, namespace, podSelector))
                                .completeOnTimeout(
                                        new AdapterReading.Failed(
                                                (metric instanceof Metric.OfQuery ? "Prometheus" : "the adapter")
                                                        + " is too slow for this namespace's metrics, and gave no answer within "
                                                        + Durations.format(LONGEST_ROUND)),
                                        LONGEST_ROUND.toMillis(),
                                        TimeUnit.MILLISECONDS)
                                .exceptionally(failure -> new AdapterReading.Failed(failure.toString()))
                                .thenAccept(reading -> answers.put(metric, reading)))
                        .toArray(CompletableFuture<?>[]::new))
                .thenApply(_ -> Map.copyOf(answers));
    }

    private FairThreads threadsFor(Metric.Fetched metric) {
        return switch (metric) {
            case Metric.OfQuery _ -> queries;
            case Metric.External _ -> external;
            case Metric.OfPods _, Metric.OfObject _ -> custom;
        };
    }
}
