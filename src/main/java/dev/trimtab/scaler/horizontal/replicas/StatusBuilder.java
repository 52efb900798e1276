package dev.trimtab.scaler.horizontal.replicas;

import com.google.common.collect.Streams;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Ref;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import dev.trimtab.scaler.horizontal.spec.Floors;
import dev.trimtab.scaler.horizontal.spec.HorizontalReason;
import dev.trimtab.scaler.horizontal.spec.Measurement;
import dev.trimtab.scaler.horizontal.spec.Schedule;
import dev.trimtab.scaler.horizontal.spec.Status;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects the status and the decisions of one pass. A condition that the pass does not reach keeps its value. */
public final class StatusBuilder {
    private final Autoscaler autoscaler;
    private final Status before;
    private final Instant now;
    private final Floors.Windows windows;
    private final Map<Status.Type, Condition> conditions = new EnumMap<>(Status.Type.class);
    private final List<Decision> warnings = new ArrayList<>();
    private final Map<String, Object> facts = new LinkedHashMap<>();
    private List<Measurement> measured = List.of();
    private Ref target;
    private int current;

    public StatusBuilder(Autoscaler autoscaler, Status before, Instant now) {
        this.autoscaler = autoscaler;
        this.before = before;
        this.now = now;
        this.windows = autoscaler.floors().at(now);
        this.target = autoscaler.target();
        this.current = before.currentReplicas();
        conditions.putAll(before.conditions());
    }

    public void found(Scale scale) {
        target = scale.target();
        current = scale.replicas();
        fact("currentReplicas", current);
        fact("minReplicas", autoscaler.minReplicas());
        fact("maxReplicas", autoscaler.maxReplicas());
        set(Status.Type.ABLE_TO_SCALE, true, HorizontalReason.SUCCEEDED_GET_SCALE, "The target's scale was read");
    }

    /** The schedule that sets the minimum, as the end of a clause; empty if none does. */
    String bySchedule() {
        Schedule.Window open = windows.open();
        return open == null || open.minReplicas() < autoscaler.minReplicas()
                ? ""
                : " while schedule " + open.name() + " is open";
    }

    public void measured(List<Measurement> metrics) {
        measured = List.copyOf(metrics);
    }

    public boolean everyMetricFailed() {
        return !measured.isEmpty() && measured.stream().allMatch(Measurement::failed);
    }

    void fact(String name, Object value) {
        facts.put(name, value);
    }

    public void set(Status.Type type, boolean holds, Reason reason, String message) {
        conditions.put(type, Condition.after(before.conditions().get(type), holds, reason.code(), message, now));
    }

    /** Takes over what an earlier draft of the same pass found. */
    public void adopt(Status other, Status.Type... types) {
        for (Status.Type type : types) {
            Optional.ofNullable(other.conditions().get(type)).ifPresent(condition -> conditions.put(type, condition));
        }
    }

    void warn(String topic, Reason reason, String message, List<Ref> others) {
        Decision warning = hold(reason, message).onTopic(topic).asWarning();
        for (Ref other : others) {
            warning = warning.about(other);
        }
        warnings.add(warning);
    }

    public Decision hold(Reason reason, String message) {
        return Decision.hold(now, Scaler.HORIZONTAL, autoscaler.ref(), reason, message)
                .about(target);
    }

    /** Ends a pass that came to no count. */
    public Evaluation failed(Decision outcome) {
        return finish(outcome, before.desiredReplicas(), before.lastScaleTime(), null);
    }

    public Evaluation unchanged(Decision outcome) {
        fact("desiredReplicas", current);
        return finish(outcome, current, before.lastScaleTime(), null);
    }

    Evaluation rescale(int replicas, String why) {
        fact("desiredReplicas", replicas);
        set(
                Status.Type.ABLE_TO_SCALE,
                true,
                HorizontalReason.SUCCEEDED_RESCALE,
                "The target was scaled to " + replicas);
        if (replicas == 0) {
            set(Status.Type.SCALED_TO_ZERO, true, HorizontalReason.SCALED_TO_ZERO, "The target was scaled to zero");
        } else if (conditions.containsKey(Status.Type.SCALED_TO_ZERO)) {
            set(
                    Status.Type.SCALED_TO_ZERO,
                    false,
                    HorizontalReason.NOT_SCALED_TO_ZERO,
                    "The target has replicas again");
        }
        Decision outcome = Decision.of(
                        now,
                        Scaler.HORIZONTAL,
                        autoscaler.ref(),
                        replicas > current ? Action.SCALE_UP : Action.SCALE_DOWN,
                        HorizontalReason.SUCCESSFUL_RESCALE,
                        "New size: " + replicas + "; reason: " + why)
                .about(target)
                .asEvent();
        return finish(
                outcome,
                replicas,
                now.truncatedTo(ChronoUnit.SECONDS),
                new Evaluation.Rescale(target, current, replicas));
    }

    private Evaluation finish(
            Decision outcome, int desired, @Nullable Instant lastScaleTime, Evaluation.@Nullable Rescale rescale) {
        Decision explained = outcome;
        for (Map.Entry<String, Object> fact : facts.entrySet()) {
            explained = explained.with(fact.getKey(), fact.getValue());
        }
        return new Evaluation(
                new Status(
                        autoscaler.generation(),
                        current,
                        desired,
                        lastScaleTime,
                        measured,
                        Collections.unmodifiableMap(conditions),
                        windows),
                Streams.concat(Stream.of(explained), warnings.stream(), aboutWindows().stream())
                        .toList(),
                rescale);
    }

    private Optional<Decision> aboutWindows() {
        Schedule.Window open = windows.open();
        return Optional.ofNullable(windows.next())
                .map(next -> hold(
                                open == null ? HorizontalReason.WINDOW_CLOSED : HorizontalReason.WINDOW_OPEN,
                                (open == null
                                                ? "No schedule is open"
                                                : "Schedule " + open.name() + " keeps at least " + open.minReplicas()
                                                        + " replicas until " + open.end())
                                        + ". Next, schedule " + next.name() + " keeps at least " + next.minReplicas()
                                        + " from " + next.start() + " until " + next.end())
                        .onTopic("schedules")
                        .until(windows.nextChange().orElse(null)));
    }
}
