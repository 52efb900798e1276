package dev.trimtab.scaler.resizer;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.coordination.Attempt;
import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.coordination.Reverts;
import dev.trimtab.core.coordination.Setback;
import dev.trimtab.core.coordination.WorkloadPause;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Workload;
import dev.trimtab.scaler.resizer.sizing.Correction;
import dev.trimtab.scaler.resizer.sizing.Deviation;
import dev.trimtab.scaler.resizer.sizing.OffsetCheck;
import dev.trimtab.scaler.resizer.sizing.ResizePlan;
import dev.trimtab.scaler.resizer.sizing.ResizeRules;
import dev.trimtab.scaler.resizer.sizing.ResizerReason;
import dev.trimtab.scaler.resizer.sizing.Size;
import dev.trimtab.scaler.resizer.sizing.Sizing;
import dev.trimtab.scaler.resizer.sizing.ThresholdCheck;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Decides an add-on's size. If a plan resizes, write its size, and then call {@link #resized}. */
public final class ResizerScaler {
    /** An add-on manager puts its own size back within minutes, and each change restarts the add-on. */
    private static final Duration RESIZE_LASTS = Duration.ofMinutes(10);

    private final Brakes brakes;
    private final Outcomes outcomes;

    /** When each subject was first seen or last written. A restart begins the delays again, and so shrinks nothing early. */
    private final Map<Ref.Id, Instant> delaysBegan = new ConcurrentHashMap<>();

    public ResizerScaler(Brakes brakes, Outcomes outcomes) {
        this.outcomes = outcomes;
        this.brakes = brakes;
    }

    /** Checks a container against the size of the cluster. The workload is null if it does not exist. */
    public ResizePlan check(Sizing sizing, @Nullable Workload workload, long count, Instant now) {
        Instant began = delaysBegan.computeIfAbsent(sizing.subject().id(), _ -> now);
        if (workload == null) {
            return ResizePlan.refused(
                    sizing.hold(now, ResizerReason.TARGET_NOT_FOUND, sizing.target() + " does not exist"));
        }
        Optional<Size> found = sizing.find(workload).map(Size::of);
        if (found.isEmpty()) {
            return ResizePlan.refused(sizing.hold(
                    now,
                    ResizerReason.CONTAINER_NOT_FOUND,
                    sizing.target() + " has no container " + sizing.container()));
        }
        Size size = found.get();
        reverts(sizing).observe(size.toString(), now);
        if (count == 0 && sizing.rules() instanceof ResizeRules.Offsets) {
            return new ResizePlan(
                    sizing.hold(
                            now, ResizerReason.NO_NODES, "The cluster has no nodes, so " + sizing + " is left alone"),
                    size,
                    size);
        }
        Optional<Correction> correction = switch (sizing.rules()) {
            case ResizeRules.Offsets rules -> OffsetCheck.check(rules, sizing.formula(), count, size);
            case ResizeRules.Threshold rules -> ThresholdCheck.check(rules, sizing.formula(), count, size);
        };
        String cluster = count + " " + sizing.unit();
        ResizePlan plan = correction
                .map(it -> correct(sizing, workload, size, it, cluster, began, now))
                .orElseGet(() -> new ResizePlan(
                        sizing.hold(
                                now, ResizerReason.WITHIN_RANGE, "With " + size + ", " + sizing + " suits " + cluster),
                        size,
                        size));
        return new ResizePlan(
                plan.decision()
                        .with(sizing.unit(), count)
                        .with("current", size)
                        .with("desired", requireNonNull(plan.desired())),
                size,
                plan.desired());
    }

    public void resized(Sizing sizing, ResizePlan plan, Instant now) {
        reverts(sizing)
                .written(
                        sizing.subject(),
                        String.valueOf(plan.current()),
                        String.valueOf(plan.desired()),
                        RESIZE_LASTS,
                        now);
        delaysBegan.put(sizing.subject().id(), now);
    }

    public void forget(Ref.Id subject) {
        delaysBegan.remove(subject);
    }

    private Reverts reverts(Sizing sizing) {
        return new Reverts(
                outcomes, new Attempt(Attempt.Kind.RESIZE, sizing.target().id(), sizing.container()));
    }

    private ResizePlan correct(
            Sizing sizing,
            Workload workload,
            Size size,
            Correction correction,
            String cluster,
            Instant began,
            Instant now) {
        Deviation.Fault fault = correction.cause().fault();
        Size wanted = correction.wanted();
        String why = " for " + cluster + ": " + correction.cause().detail();
        String waits = "The resize of " + sizing + " to " + wanted + " waits. ";
        boolean shrinks = fault == Deviation.Fault.TOO_LARGE;
        Instant allowed =
                fault == Deviation.Fault.PRESENCE ? began : began.plus(shrinks ? sizing.downDelay() : sizing.upDelay());
        if (allowed.isAfter(now)) {
            Reason reason = shrinks ? ResizerReason.SCALE_DOWN_DELAYED : ResizerReason.SCALE_UP_DELAYED;
            return new ResizePlan(
                    sizing.hold(
                                    now,
                                    reason,
                                    waits + "The scale-" + (shrinks ? "down" : "up") + " delay has not passed" + why)
                            .until(allowed),
                    size,
                    wanted);
        }
        Optional<Brakes.Brake> brake = brakes.engagedFor(WorkloadPause.of(workload, now));
        if (brake.isPresent()) {
            Size grown = size.raisedTo(wanted);
            if (shrinks || grown.stored().equals(size.stored())) {
                return new ResizePlan(
                        sizing.hold(
                                now, brake.get().reason(), waits + brake.get().message()),
                        size,
                        wanted);
            }
            wanted = grown;
        }
        Setback setback =
                reverts(sizing).holding(size.toString(), wanted.toString(), now).orElse(null);
        if (setback != null) {
            return new ResizePlan(
                    sizing.hold(now, CommonReason.FAILED_BEFORE, waits + "The last one " + setback.describe())
                            .until(setback.until()),
                    size,
                    wanted);
        }
        Decision resize = Decision.of(
                now,
                Scaler.RESIZER,
                sizing.subject(),
                Action.RESIZE,
                ResizerReason.RESIZED,
                "Resized " + sizing + " to " + wanted + why);
        return new ResizePlan(sizing.about(resize).asEvent(), size, wanted);
    }
}
