package dev.trimtab.scaler.horizontal.live;

import dev.trimtab.core.coordination.Expectations;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.metric.Metric;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.cluster.Broadcast;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.pipeline.Pass;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.scaler.horizontal.HorizontalScaler;
import dev.trimtab.scaler.horizontal.replicas.AdapterReading;
import dev.trimtab.scaler.horizontal.replicas.Evaluation;
import dev.trimtab.scaler.horizontal.replicas.Scale;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import dev.trimtab.scaler.horizontal.spec.DeclaredAutoscaler;
import io.smallrye.mutiny.Multi;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** One pass over one autoscaler: gathers what the policy needs, and carries out its answer. */
public final class HorizontalPass implements Pass<Key> {
    /** The parts that HPAs and HorizontalScalers share. */
    public record Parts(
            HorizontalScaler policy,
            Scales scales,
            MetricFetches feeds,
            BooleanSupplier usageIsCurrent,
            HorizontalMetrics metrics,
            Expectations expectations,
            Journal journal,
            Duration syncPeriod,
            Duration pollInterval) {}

    private final Parts parts;
    private final Informer<DeclaredAutoscaler> informer;
    private final StatusWriter status;
    private final Broadcast<Key> arrivals = new Broadcast<>();
    private final Broadcast<Key> statusDue = new Broadcast<>();
    private final Map<Key, Set<String>> topics = new ConcurrentHashMap<>();

    public HorizontalPass(Parts parts, Informer<DeclaredAutoscaler> informer, StatusWriter status) {
        this.parts = parts;
        this.informer = informer;
        this.status = status;
    }

    /** The autoscalers whose fetched metrics have just come. */
    public Multi<Key> arrivals() {
        return arrivals.stream();
    }

    public Multi<Key> statusDue() {
        return statusDue.stream();
    }

    @Override
    public Result run(Key key, Instant now) {
        Optional<DeclaredAutoscaler> declared = informer.get(key);
        if (declared.isEmpty()) {
            forget(key);
            return Result.GONE;
        }
        long began = System.nanoTime();
        Autoscaler autoscaler = declared.get().autoscaler();
        Optional<Evaluation> evaluation = parts.policy()
                .standDown(autoscaler, now)
                .or(() -> evaluate(autoscaler, now))
                .flatMap(it -> carryOut(autoscaler, it));
        evaluation.ifPresent(it -> {
            if (status.offer(declared.get(), it.status(), now)) {
                statusDue.send(key);
            }
            parts.policy()
                    .expected(autoscaler, it, now)
                    .ifPresentOrElse(
                            parts.expectations()::publish,
                            () -> parts.expectations().withdraw(autoscaler.ref().id()));
            parts.metrics().record(autoscaler, it, Duration.ofNanos(System.nanoTime() - began));
            keepTopics(
                    autoscaler.ref().id(),
                    it.decisions().stream().map(Decision::topic).collect(Collectors.toUnmodifiableSet()));
        });
        return Result.of(evaluation.map(Evaluation::decisions).orElse(List.of()))
                .wakeAt(wake(autoscaler, now));
    }

    /** Empty while a sample is on its way. */
    private Optional<Evaluation> evaluate(Autoscaler autoscaler, Instant now) {
        Scale scale;
        try {
            scale = parts.scales().read(autoscaler);
        } catch (Failure | BadInput e) {
            return Optional.of(parts.policy().withoutScale(autoscaler, String.valueOf(e.getMessage()), now));
        }
        boolean measures = autoscaler.at(now).withinBounds(scale.replicas());
        if (measures && autoscaler.readsUsage() && !parts.usageIsCurrent().getAsBoolean()) {
            return Optional.empty();
        }
        Optional<Map<Metric.Fetched, AdapterReading>> readings = measures
                ? parts.feeds()
                        .readings(
                                autoscaler,
                                scale.selector(),
                                now,
                                () -> arrivals.send(autoscaler.ref().key()))
                : Optional.of(Map.of());
        return readings.map(it -> autoscaler.isHpa() && parts.journal().observing(Scaler.HORIZONTAL)
                ? parts.policy().shadow(autoscaler, scale, it, now)
                : parts.policy().evaluate(autoscaler, scale, it, now));
    }

    /** Empty if somebody else has scaled the target in the meantime. */
    private Optional<Evaluation> carryOut(Autoscaler autoscaler, Evaluation evaluation) {
        Evaluation.Rescale rescale = evaluation.rescale();
        if (rescale == null) {
            return Optional.of(evaluation);
        }
        return parts.scales().write(autoscaler, rescale).map(outcome -> switch (outcome) {
            case WriteResult.Done _ -> {
                parts.policy().rescaled(autoscaler, evaluation);
                yield evaluation;
            }
            case WriteResult.Withheld _ -> evaluation;
            case WriteResult.Failed _ -> parts.policy().rescaleFailed(autoscaler, evaluation, outcome.problem());
        });
    }

    /** Where polls come every sync period anyway, a timer of that length would double the passes. */
    private Instant wake(Autoscaler autoscaler, Instant now) {
        boolean polled = autoscaler.readsUsage() && parts.pollInterval().compareTo(parts.syncPeriod()) <= 0;
        Instant latest = now.plus(parts.syncPeriod().multipliedBy(polled ? 2 : 1));
        return parts.feeds()
                .next(autoscaler.ref().id(), now)
                .filter(latest::isAfter)
                .orElse(latest);
    }

    /** A warning whose cause has gone leaves the journal's current answers. */
    private void keepTopics(Ref.Id id, Set<String> current) {
        Set<String> before = current.isEmpty() ? topics.remove(id.key()) : topics.put(id.key(), current);
        if (before != null) {
            before.stream()
                    .filter(topic -> !current.contains(topic))
                    .forEach(topic -> parts.journal().forget(Scaler.HORIZONTAL, id, topic));
        }
    }

    private void forget(Key key) {
        Ref.Id id = new Ref.Id(informer.kind().kind(), key);
        parts.policy().forget(id);
        parts.scales().forget(id);
        parts.feeds().forget(id);
        parts.metrics().forget(id);
        parts.expectations().withdraw(id);
        status.forget(key);
        keepTopics(id, Set.of());
        if (!informer.isUnreadable(key)) {
            parts.journal().forget(id);
        }
    }
}
