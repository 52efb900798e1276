package dev.trimtab.scaler.horizontal;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.trimtab.core.coordination.Attempt;
import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.ExpectedPods;
import dev.trimtab.core.coordination.NextPod;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.coordination.Reverts;
import dev.trimtab.core.coordination.WorkloadPause;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Usage;
import dev.trimtab.core.model.metric.Metric;
import dev.trimtab.scaler.horizontal.replicas.AdapterReading;
import dev.trimtab.scaler.horizontal.replicas.Evaluation;
import dev.trimtab.scaler.horizontal.replicas.HpaComparison;
import dev.trimtab.scaler.horizontal.replicas.PodFinder;
import dev.trimtab.scaler.horizontal.replicas.Proposer;
import dev.trimtab.scaler.horizontal.replicas.ReplicaDemand;
import dev.trimtab.scaler.horizontal.replicas.RescaleRules;
import dev.trimtab.scaler.horizontal.replicas.Scale;
import dev.trimtab.scaler.horizontal.replicas.ScaleHistory;
import dev.trimtab.scaler.horizontal.replicas.SelectorIndex;
import dev.trimtab.scaler.horizontal.replicas.StatusBuilder;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import dev.trimtab.scaler.horizontal.spec.Floors;
import dev.trimtab.scaler.horizontal.spec.HorizontalConfig;
import dev.trimtab.scaler.horizontal.spec.HorizontalReason;
import dev.trimtab.scaler.horizontal.spec.Measurement;
import dev.trimtab.scaler.horizontal.spec.Status;
import dev.trimtab.scaler.horizontal.spec.Tolerance;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides replica counts. Call {@link #evaluate} when a sample arrives. If the result has a rescale, write it,
 * and then call {@link #rescaled}: until then the policy does not believe that it happened.
 *
 * <p>Different autoscalers may be evaluated at once, but each by one thread at a time.
 */
public final class HorizontalScaler {
    /** A tool that enforces a manifest's count puts it back within seconds. */
    private static final Duration RESCALE_LASTS = Duration.ofMinutes(1);

    /** Unless a later pass renews them. */
    private static final Duration PODS_EXPECTED_FOR = Duration.ofMinutes(5);

    private static final Set<String> WILL_NOT_GROW = Set.of(
            HorizontalReason.SCALING_DISABLED.code(),
            HorizontalReason.TARGET_HAS_HPA.code(),
            HorizontalReason.AMBIGUOUS_SELECTOR.code(),
            CommonReason.PAUSED.code());

    /** What is remembered of one autoscaler, for as long as it and its target stay the same. */
    private static final class Memory {
        final String uid;
        final Ref.Id target;
        final HpaComparison shadow = new HpaComparison();
        ScaleHistory history;
        Status status;

        /** Null unless every metric failed when they were last measured. */
        @Nullable
        Instant failingSince;

        Memory(Autoscaler autoscaler, Instant now) {
            uid = autoscaler.ref().uid();
            target = autoscaler.target().id();
            status = autoscaler.status();
            Condition active = status.conditions().get(Status.Type.SCALING_ACTIVE);
            boolean failing =
                    !status.metrics().isEmpty() && status.metrics().stream().allMatch(Measurement::failed);
            failingSince = failing && active != null ? Comparators.min(active.since(), now) : null;
            Instant scaled = status.lastScaleTime();
            // Another writer's clock may be ahead of ours.
            history = new ScaleHistory(scaled != null && scaled.isAfter(now) ? now : scaled);
        }
    }

    private final HorizontalConfig config;
    private final ClusterView view;
    private final Brakes brakes;
    private final Outcomes outcomes;
    private final Function<Ref.Id, List<Autoscaler>> byTarget;
    private final Map<Ref.Id, Memory> memories = new ConcurrentHashMap<>();
    private final SelectorIndex claims = new SelectorIndex();

    /** {@code byTarget} gives all HPAs and HorizontalScalers of a workload, also those that we do not act on. */
    public HorizontalScaler(
            HorizontalConfig config,
            ClusterView view,
            Brakes brakes,
            Outcomes outcomes,
            Function<Ref.Id, List<Autoscaler>> byTarget) {
        this.outcomes = outcomes;
        this.config = config;
        this.view = view;
        this.brakes = brakes;
        this.byTarget = byTarget;
    }

    /** One pass. Pods and their usage come from the view, and other metrics from {@code readings}. */
    public Evaluation evaluate(
            Autoscaler autoscaler, Scale scale, Map<Metric.Fetched, AdapterReading> readings, Instant now) {
        return standDown(autoscaler, now).orElseGet(() -> {
            Memory memory = memory(autoscaler, now);
            return remember(memory, decide(autoscaler, scale, readings, memory, now));
        });
    }

    /** The whole outcome for a HorizontalScaler whose target has an HPA. Nothing needs to be read for such a one. */
    public Optional<Evaluation> standDown(Autoscaler autoscaler, Instant now) {
        if (autoscaler.isHpa()) {
            return Optional.empty();
        }
        return byTarget.apply(autoscaler.target().id()).stream()
                .filter(Autoscaler::isHpa)
                .map(Autoscaler::ref)
                .min(Comparator.comparing(Ref::key))
                .map(hpa -> {
                    Memory memory = memory(autoscaler, now);
                    memory.history = new ScaleHistory(null);
                    claims.withdraw(autoscaler.ref().id());
                    String message = "Doing nothing: " + autoscaler.target() + " is scaled by " + hpa
                            + ". Delete that HPA to hand over";
                    StatusBuilder draft = new StatusBuilder(autoscaler, memory.status, now);
                    draft.set(Status.Type.SCALING_ACTIVE, false, HorizontalReason.TARGET_HAS_HPA, message);
                    return remember(
                            memory,
                            draft.failed(draft.hold(HorizontalReason.TARGET_HAS_HPA, message)
                                    .about(hpa)
                                    .asWarning()));
                });
    }

    /** The outcome when the target's scale cannot be read. */
    public Evaluation withoutScale(Autoscaler autoscaler, String problem, Instant now) {
        Memory memory = memory(autoscaler, now);
        claims.withdraw(autoscaler.ref().id());
        StatusBuilder draft = new StatusBuilder(autoscaler, memory.status, now);
        draft.set(Status.Type.ABLE_TO_SCALE, false, HorizontalReason.FAILED_GET_SCALE, problem);
        return remember(
                memory,
                draft.failed(
                        draft.hold(HorizontalReason.FAILED_GET_SCALE, problem).asWarning()));
    }

    /** The evaluation's rescale was written. */
    public void rescaled(Autoscaler autoscaler, Evaluation evaluation) {
        Evaluation.Rescale rescale = requireNonNull(evaluation.rescale());
        Instant time = evaluation.outcome().time();
        Memory memory = memory(autoscaler, time);
        memory.history.rescaled(rescale.to() - rescale.from(), time);
        reverts(autoscaler)
                .written(
                        autoscaler.ref(),
                        RescaleRules.counted(rescale.from()),
                        RescaleRules.counted(rescale.to()),
                        RESCALE_LASTS,
                        time);
        memory.status = evaluation.status();
    }

    /** The evaluation's rescale was refused. Returns the outcome that replaces it. */
    public Evaluation rescaleFailed(Autoscaler autoscaler, Evaluation evaluation, String problem) {
        Evaluation.Rescale rescale = requireNonNull(evaluation.rescale());
        Instant time = evaluation.outcome().time();
        Memory memory = memory(autoscaler, time);
        StatusBuilder draft = new StatusBuilder(autoscaler, memory.status, time);
        draft.found(new Scale(rescale.target(), rescale.from(), rescale.from(), ""));
        draft.measured(evaluation.status().metrics());
        draft.adopt(evaluation.status(), Status.Type.SCALING_ACTIVE, Status.Type.SCALING_LIMITED);
        draft.set(
                Status.Type.ABLE_TO_SCALE,
                false,
                HorizontalReason.FAILED_UPDATE_SCALE,
                "The target could not be scaled: " + problem);
        String message = evaluation.outcome().message() + "; error: " + problem;
        return remember(
                memory,
                draft.failed(
                        draft.hold(HorizontalReason.FAILED_RESCALE, message).asWarning()));
    }

    /** Evaluates an HPA that another controller acts on, and adds a Decision where the two keep disagreeing. */
    public Evaluation shadow(Autoscaler hpa, Scale scale, Map<Metric.Fetched, AdapterReading> readings, Instant now) {
        Memory memory = memory(hpa, now);
        memory.shadow.follow(hpa.status(), memory.history);
        Evaluation ours = evaluate(hpa, scale, readings, now);
        Optional<Decision> disagreement = memory.shadow.compare(hpa, ours, config.syncPeriod(), now);
        return new Evaluation(
                ours.status(),
                Stream.concat(ours.decisions().stream(), disagreement.stream()).toList(),
                ours.rescale());
    }

    /** The pods that a coming window will add, going by the autoscaler's latest evaluation. */
    public Optional<ExpectedPods> expected(Autoscaler autoscaler, Evaluation latest, Instant now) {
        int coming = Math.min(autoscaler.floors().coming(now, config.scheduleLead()), autoscaler.maxReplicas());
        Ref.Id target = autoscaler.target().id();
        return coming == 0 || WILL_NOT_GROW.contains(latest.status().reason(Status.Type.SCALING_ACTIVE))
                ? Optional.empty()
                : NextPod.of(view, target, now)
                        .upTo(
                                coming,
                                autoscaler.ref(),
                                target,
                                now.plus(config.syncPeriod()).plus(PODS_EXPECTED_FOR));
    }

    public void forget(Ref.Id autoscaler) {
        memories.remove(autoscaler);
        claims.withdraw(autoscaler);
    }

    private Evaluation decide(
            Autoscaler declared,
            Scale scale,
            Map<Metric.Fetched, AdapterReading> readings,
            Memory memory,
            Instant now) {
        Autoscaler autoscaler = declared.at(now);
        StatusBuilder draft = new StatusBuilder(autoscaler, memory.status, now);
        draft.found(scale);
        memory.history.begin(scale.replicas(), now);
        Reverts reverts = reverts(autoscaler);
        reverts.observe(RescaleRules.counted(scale.replicas()), now);
        Optional<WorkloadPause> pause =
                WorkloadPause.of(view, autoscaler.target().id(), now);
        boolean heldAtCount = pause.filter(it -> it.replicas().isPresent()).isPresent();
        RescaleRules verdict = new RescaleRules(
                config,
                brakes.engagedFor(pause),
                reverts,
                heldAtCount ? declared : autoscaler,
                memory.history,
                scale.replicas(),
                draft,
                now);
        if (scale.replicas() == 0 && declared.minReplicas() > 0 && !memory.status.has(Status.Type.SCALED_TO_ZERO)) {
            String message = "Scaling is off while the target has 0 replicas and minReplicas is not 0";
            draft.set(Status.Type.SCALING_ACTIVE, false, HorizontalReason.SCALING_DISABLED, message);
            return draft.unchanged(draft.hold(HorizontalReason.SCALING_DISABLED, message));
        }
        List<Autoscaler> sameTarget = byTarget.apply(autoscaler.target().id());
        PodFinder finder = new PodFinder(view, claims, config.strict(), autoscaler, draft);
        if (heldAtCount) {
            return finder.rivalry(sameTarget, scale)
                    .map(problem -> notComputed(draft, problem))
                    .orElseGet(() -> verdict.toPausedCount(pause.orElseThrow()));
        }
        if (!autoscaler.withinBounds(scale.replicas())) {
            return finder.rivalry(sameTarget, scale)
                    .map(problem -> notComputed(draft, problem))
                    .orElseGet(verdict::toBounds);
        }
        Usage usage = view.usage();
        ReplicaDemand.Result result = finder.rivalry(sameTarget, scale)
                .<ReplicaDemand.Result>map(ReplicaDemand.Unknown::new)
                .orElseGet(() -> autoscaler.metrics().isEmpty()
                        ? ReplicaDemand.ofSchedules(autoscaler.minReplicas(), draft)
                        : finder.withPods(
                                scale,
                                pods -> ReplicaDemand.measure(
                                        autoscaler.metrics(),
                                        new Proposer(
                                                config,
                                                Tolerance.of(autoscaler.behavior(), config.tolerance()),
                                                scale,
                                                pods,
                                                usage,
                                                readings,
                                                now),
                                        draft)));
        memory.failingSince = draft.everyMetricFailed() ? Objects.requireNonNullElse(memory.failingSince, now) : null;
        return switch (result) {
            case ReplicaDemand.Known(ReplicaDemand demand) -> verdict.toDemand(demand, usage.polled());
            case ReplicaDemand.Unknown(String problem) -> {
                memory.history.carryOver(scale.replicas(), now);
                yield fallBack(autoscaler, memory.failingSince, verdict).orElseGet(() -> notComputed(draft, problem));
            }
        };
    }

    private static Optional<Evaluation> fallBack(
            Autoscaler autoscaler, @Nullable Instant failingSince, RescaleRules verdict) {
        Floors.Fallback fallback = autoscaler.floors().fallback();
        if (fallback == null
                || failingSince == null
                || failingSince.plus(fallback.after()).isAfter(verdict.now())) {
            return Optional.empty();
        }
        int floor = Math.min(fallback.replicas(), autoscaler.maxReplicas());
        return floor > verdict.current() ? Optional.of(verdict.toFallback(floor, failingSince)) : Optional.empty();
    }

    private Reverts reverts(Autoscaler autoscaler) {
        return new Reverts(
                outcomes, new Attempt(Attempt.Kind.RESCALE, autoscaler.target().id()));
    }

    private static Evaluation notComputed(StatusBuilder draft, String problem) {
        return draft.failed(draft.hold(HorizontalReason.FAILED_COMPUTE_METRICS_REPLICAS, problem)
                .asWarning());
    }

    private Memory memory(Autoscaler autoscaler, Instant now) {
        Memory known = memories.get(autoscaler.ref().id());
        if (known == null
                || !known.uid.equals(autoscaler.ref().uid())
                || !known.target.equals(autoscaler.target().id())) {
            known = new Memory(autoscaler, now);
            memories.put(autoscaler.ref().id(), known);
        }
        return known;
    }

    private static Evaluation remember(Memory memory, Evaluation evaluation) {
        if (evaluation.rescale() == null) {
            memory.status = evaluation.status();
        }
        return evaluation;
    }
}
