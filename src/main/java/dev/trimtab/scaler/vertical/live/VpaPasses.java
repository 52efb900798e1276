package dev.trimtab.scaler.vertical.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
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
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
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
import dev.trimtab.scaler.vertical.spec.VpaStatusJson;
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
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One pass for one VPA: load its history, let the scaler decide, carry that out, and store status and history. */
public final class VpaPasses implements Pass<Key> {
    static final String HISTORY = "history";
    private static final String STORAGE = "storage";

    /** What we have written for one VPA. Its monitor keeps the last save apart from a pass. */
    private static final class Written {
        final Ref vpa;
        /** The version that our latest status replaced. While the watch still shows it, that write is pending. */
        String replaced = "";

        Instant boundsDue = Instant.EPOCH;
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
            return state.replaced.equals(vpa.version()) ? Result.NOTHING : pass(vpa, state, now);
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

        Optional<Decision> failure = store(vpa, findings, state, now);
        answer(vpa, "status", failure, decisions);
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

    /** The annotation goes first, so that no webhook shrinks by a recommendation that it no longer covers. */
    private Optional<Decision> store(Vpa vpa, Findings findings, Written state, Instant now) {
        if (findings.shrinkable().equals(vpa.shrinkable())) {
            return writeStatus(vpa, findings.status(), state, now);
        }
        ObjectNode patch = Json.object();
        patch.putObject("metadata")
                .put("resourceVersion", vpa.version())
                .putObject("annotations")
                .put(Vpa.SHRINKABLE, Strings.emptyToNull(String.join(",", new TreeSet<>(findings.shrinkable()))));
        WriteResult outcome = doors.writes().background().patch(Kind.VPA, vpa.key(), Patch.merge(patch));
        if (outcome.done()) {
            // Its watch event brings the pass that writes the status.
            state.replaced = vpa.version();
        }
        if (!(outcome instanceof WriteResult.Failed) || outcome.failedWith(409) || outcome.failedWith(404)) {
            return Optional.empty();
        }
        return writeStatus(vpa, findings.status(), state, now)
                .or(() -> Optional.of(warning(
                        vpa,
                        "status",
                        VerticalReason.STATUS_NOT_WRITTEN,
                        "Cannot write annotation " + Vpa.SHRINKABLE + ", without which no pod shrinks: "
                                + outcome.problem(),
                        now)));
    }

    private Optional<Decision> writeStatus(Vpa vpa, VpaStatus status, Written state, Instant now) {
        VpaStatus stored = vpa.status();
        boolean ours = scaler.recommendsFor(vpa);
        // An older CRD drops observedGeneration, so only one that is there can be out of date.
        boolean urgent = !status.conditions().equals(stored.conditions())
                || !status.recommendation().hasTargetsOf(stored.recommendation())
                || (ours && stored.observedGeneration() != 0 && stored.observedGeneration() != vpa.generation());
        if (!urgent && (status.recommendation().equals(stored.recommendation()) || state.boundsDue.isAfter(now))) {
            return Optional.empty();
        }
        WriteResult outcome = doors.writes()
                .background()
                .patch(
                        Kind.VPA,
                        vpa.key(),
                        "status",
                        Patch.merge(VpaStatusJson.patch(vpa, ours ? status.observing(vpa.generation()) : status)));
        if (outcome instanceof WriteResult.Done(JsonNode object)) {
            state.replaced = Fields.resourceVersion(object).equals(vpa.version()) ? "" : vpa.version();
            state.boundsDue = nextTurn(vpa.key(), now);
            if (stored.recommendation().isEmpty() && !status.recommendation().isEmpty()) {
                doors.metrics().firstRecommendation(Duration.between(vpa.created(), now));
            }
        }
        // After a conflict or a deletion, the watch brings the next pass.
        return outcome instanceof WriteResult.Failed
                        && !outcome.failedWith(409)
                        && vpas.get(vpa.key()).isPresent()
                ? Optional.of(warning(
                        vpa,
                        "status",
                        VerticalReason.STATUS_NOT_WRITTEN,
                        "Cannot write the status: " + outcome.problem(),
                        now))
                : Optional.empty();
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
        scaler.forget(vpa);
        store.forget(vpa.key());
        doors.metrics().forget(vpa.key());
        doors.journal().forget(vpa.id());
    }
}
