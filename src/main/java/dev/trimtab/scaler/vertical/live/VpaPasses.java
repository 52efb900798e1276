package dev.trimtab.scaler.vertical.live;

import com.google.common.collect.Maps;
import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.pipeline.Pass;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.scaler.vertical.Findings;
import dev.trimtab.scaler.vertical.VerticalScaler;
import dev.trimtab.scaler.vertical.recommender.Advisor;
import dev.trimtab.scaler.vertical.spec.ContainerRecommendation;
import dev.trimtab.scaler.vertical.spec.Recommendation;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.spec.VpaStatus;
import dev.trimtab.scaler.vertical.updater.Command;
import dev.trimtab.scaler.vertical.updater.UpdatePlan;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One pass for one VPA: load its history, let the scaler decide, carry that out, and store status and history. */
public final class VpaPasses implements Pass<Key> {
    static final String HISTORY = "history";
    private static final String STORAGE = "storage";

    /** When one VPA's history is next saved. Its monitor keeps the last save apart from a pass. */
    private static final class Written {
        final Ref vpa;
        Instant saveDue;

        Written(Ref vpa, Instant saveDue) {
            this.vpa = vpa;
            this.saveDue = saveDue;
        }
    }

    /** The shared parts that a pass uses. */
    public record Doors(ClusterView view, Writes writes, Brakes brakes, Journal journal, VerticalMetrics metrics) {}

    private final VerticalScaler scaler;
    private final Informer<Vpa> vpas;
    private final HistoryStore store;
    private final Duration interval;
    private final Doors doors;
    private final Commands commands;
    private final VpaStatusWriter status;
    private final Supplier<Optional<String>> standingDown;
    private final Map<Key, Written> written = new ConcurrentHashMap<>();
    private final Map<Key, Map.Entry<Ref.Id, Recommendation>> recommended = new ConcurrentHashMap<>();
    private final Map<Key, Reason> waiting = new ConcurrentHashMap<>();

    public VpaPasses(
            VerticalScaler scaler,
            Informer<Vpa> vpas,
            HistoryStore store,
            Duration interval,
            Doors doors,
            Supplier<Optional<String>> standingDown) {
        this.scaler = scaler;
        this.vpas = vpas;
        this.store = store;
        this.interval = interval;
        this.doors = doors;
        this.commands = new Commands(doors.writes(), doors.brakes(), doors.view());
        this.status = new VpaStatusWriter(scaler, vpas, doors.writes(), doors.metrics());
        this.standingDown = standingDown;
    }

    /** The VPAs whose pods wait for this reason. */
    public List<Key> waitingFor(Reason reason) {
        return waiting.entrySet().stream()
                .filter(entry -> entry.getValue().equals(reason))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** By container, the latest target of a workload's VPA. */
    public Map<String, Resources> targetsOf(Ref.Id workload) {
        return recommended.values().stream()
                .filter(entry -> entry.getKey().equals(workload))
                .findFirst()
                .map(entry -> Maps.transformValues(entry.getValue().containers(), ContainerRecommendation::target))
                .orElse(Map.of());
    }

    @Override
    public Result run(Key key, Instant now) {
        Vpa vpa = vpas.get(key).orElse(null);
        Written before = written.get(key);
        if (vpa == null && vpas.isUnreadable(key)) {
            // Its history stays for when it is corrected. Its deletion brings no event, so it is looked at again.
            return Result.NOTHING;
        }
        Optional<String> foreign = standingDown.get();
        if (before != null && (vpa == null || foreign.isPresent() || !before.vpa.equals(vpa.ref()))) {
            forget(before.vpa);
        }
        if (vpa == null) {
            doors.journal().forget(new Ref.Id(Kind.VPA.kind(), key));
            return Result.GONE;
        }
        if (foreign.isPresent()) {
            return Result.of(
                    vpa.decision(now, Findings.UPDATE, Action.HOLD, CommonReason.STANDING_DOWN, foreign.get()));
        }
        Written state = written.computeIfAbsent(key, _ -> new Written(vpa.ref(), nextTurn(key, now)));
        synchronized (state) {
            return status.isPending(vpa) ? Result.NOTHING : pass(vpa, state, now);
        }
    }

    /** Saves every history, the longest unsaved first, in the lane that does not give way. */
    public void saveAll(InstantSource clock, Duration atMost) {
        Instant deadline = clock.instant().plus(atMost);
        List<Map.Entry<Written, Instant>> due = written.values().stream()
                .map(state -> Map.entry(state, state.saveDue))
                .sorted(Map.Entry.comparingByValue())
                .toList();
        for (Map.Entry<Written, Instant> entry : due) {
            if (clock.instant().isBefore(deadline) && standingDown.get().isEmpty()) {
                synchronized (entry.getKey()) {
                    vpas.get(entry.getKey().vpa.key())
                            .ifPresent(vpa -> scaler.advisor(vpa)
                                    .ifPresent(advisor -> store.save(vpa, advisor, doors.writes(), clock.instant())));
                }
            }
        }
    }

    private Result pass(Vpa vpa, Written state, Instant now) {
        long start = System.nanoTime();
        List<Decision> decisions = new ArrayList<>();
        Advisor advisor = scaler.recommendsFor(vpa) ? scaler.startAdvisor(vpa) : null;
        if (advisor == null) {
            store.forget(vpa.key());
        }
        answer(vpa, HISTORY, advisor == null ? Optional.empty() : store.load(vpa, advisor, now), decisions);
        Findings findings = scaler.pass(vpa, now);
        doors.metrics().step("recommender", "total", start);

        boolean replan = carryOut(vpa, findings.plan(), decisions, now);
        decisions.addAll(findings.answers());
        if (findings.status().condition(VpaStatus.RECOMMENDATION_CAPPED).isEmpty()) {
            doors.journal().forget(Scaler.VERTICAL, vpa.ref().id(), Findings.CAP);
        }
        for (String topic : List.of(Findings.COMPARISON, Findings.SHRINKING)) {
            if (findings.answers().stream()
                    .noneMatch(decision -> decision.topic().equals(topic))) {
                doors.journal().forget(Scaler.VERTICAL, vpa.ref().id(), topic);
            }
        }
        waiting.compute(
                vpa.key(),
                (_, _) -> findings.plan()
                        .firstWait()
                        .map(first -> first.reason().reason())
                        .orElse(null));
        recommended.put(
                vpa.key(), Map.entry(vpa.target().id(), findings.status().recommendation()));
        doors.metrics().passed(vpa, findings, doors.view().podsOf(vpa.target().id()));

        Optional<Decision> failure = status.store(vpa, findings, nextTurn(vpa.key(), now), now)
                .map(problem -> warning(vpa, VpaStatusWriter.TOPIC, VerticalReason.STATUS_NOT_WRITTEN, problem, now));
        answer(vpa, VpaStatusWriter.TOPIC, failure, decisions);
        if (advisor != null
                && doors.writes().refusal().isEmpty()
                && (findings.newHistory() || !state.saveDue.isAfter(now))) {
            save(vpa, advisor, state, decisions, now);
        }
        Optional<Instant> turn = Optional.of(state.saveDue).filter(due -> !turns().few() && due.isAfter(now));
        Result result = Result.of(decisions)
                .wakeAt(
                        replan
                                ? now
                                : Stream.concat(findings.plan().nextChange().stream(), turn.stream())
                                        .min(Comparator.naturalOrder())
                                        .orElse(null));
        return failure.isPresent() ? result.andRetry() : result;
    }

    /** Returns whether a command failed, which the next plan explains or works around. */
    private boolean carryOut(Vpa vpa, UpdatePlan plan, List<Decision> decisions, Instant now) {
        long start = System.nanoTime();
        boolean failed = false;
        for (Command command : plan.commands()) {
            Command.Result result = commands.carryOut(command, now);
            decisions.addAll(scaler.report(vpa, command, result, now));
            if (result instanceof Command.Result.Done) {
                doors.metrics().done(vpa, command, plan.controlled());
            }
            failed |= result instanceof Command.Result.Failed || result instanceof Command.Result.Refused;
        }
        doors.metrics().step("updater", "total", start);
        return failed;
    }

    private void save(Vpa vpa, Advisor advisor, Written state, List<Decision> decisions, Instant now) {
        if (!advisor.history().containerNames().isEmpty()) {
            // A little short of the interval, or every second pass would just miss it.
            state.saveDue = turns().few() ? now.plus(interval.multipliedBy(3).dividedBy(4)) : nextTurn(vpa.key(), now);
            answer(
                    vpa,
                    STORAGE,
                    store.save(vpa, advisor, doors.writes().background(), now)
                            .map(problem -> warning(
                                    vpa,
                                    STORAGE,
                                    VerticalReason.CHECKPOINT_NOT_SAVED,
                                    "Cannot save the history: " + problem,
                                    now)),
                    decisions);
        }
    }

    private WriteSchedule turns() {
        return new WriteSchedule(interval, vpas.table().size());
    }

    private Instant nextTurn(Key vpa, Instant now) {
        return turns().few() ? now : turns().next(vpa, now);
    }

    private void answer(Vpa vpa, String topic, Optional<Decision> decision, List<Decision> decisions) {
        decision.ifPresentOrElse(
                decisions::add,
                () -> doors.journal().forget(Scaler.VERTICAL, vpa.ref().id(), topic));
    }

    private static Decision warning(Vpa vpa, String topic, VerticalReason reason, String message, Instant now) {
        return vpa.decision(now, topic, Action.HOLD, reason, message).asWarning();
    }

    private void forget(Ref vpa) {
        written.remove(vpa.key());
        recommended.remove(vpa.key());
        waiting.remove(vpa.key());
        status.forget(vpa.key());
        scaler.forget(vpa);
        store.forget(vpa.key());
        doors.metrics().forget(vpa.key());
        doors.journal().forget(vpa.id());
    }
}
