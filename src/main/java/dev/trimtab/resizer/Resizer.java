package dev.trimtab.resizer;

import static java.util.Objects.requireNonNull;

import dev.trimtab.coordination.Brakes;
import dev.trimtab.decision.Action;
import dev.trimtab.decision.Decision;
import dev.trimtab.decision.Reason;
import dev.trimtab.decision.Scaler;
import dev.trimtab.model.Ref;
import dev.trimtab.model.Workload;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The resizer's brain. If a plan resizes, write its size, and then call {@link #resized}. */
public final class Resizer {
    private final Brakes brakes;

    /** When each subject was first seen or last written. A restart begins the delays again, and so shrinks nothing early. */
    private final Map<Ref.Id, Instant> delaysBegan = new ConcurrentHashMap<>();

    public Resizer(Brakes brakes) {
        this.brakes = brakes;
    }

    /** Checks a container against the size of the cluster. The workload is null if it does not exist. */
    public Plan check(Sizing sizing, @Nullable Workload workload, long count, Instant now) {
        Instant began = delaysBegan.computeIfAbsent(sizing.subject().id(), _ -> now);
        if (workload == null) {
            return Plan.refused(sizing.hold(now, ResizerReason.TARGET_NOT_FOUND, sizing.target() + " does not exist"));
        }
        Optional<Size> found = sizing.find(workload).map(Size::of);
        if (found.isEmpty()) {
            return Plan.refused(sizing.hold(
                    now,
                    ResizerReason.CONTAINER_NOT_FOUND,
                    sizing.target() + " has no container " + sizing.container()));
        }
        Size size = found.get();
        if (count == 0 && sizing.rules() instanceof Rules.Offsets) {
            return new Plan(
                    sizing.hold(
                            now, ResizerReason.NO_NODES, "The cluster has no nodes, so " + sizing + " is left alone"),
                    size,
                    size);
        }
        Optional<Correction> correction = switch (sizing.rules()) {
            case Rules.Offsets rules -> OffsetCheck.check(rules, sizing.formula(), count, size);
            case Rules.Threshold rules -> ThresholdCheck.check(rules, sizing.formula(), count, size);
        };
        String cluster = count + " " + sizing.unit();
        Plan plan = correction
                .map(it -> correct(sizing, size, it, cluster, began, now))
                .orElseGet(() -> new Plan(
                        sizing.hold(
                                now, ResizerReason.WITHIN_RANGE, "With " + size + ", " + sizing + " suits " + cluster),
                        size,
                        size));
        return new Plan(
                plan.decision()
                        .with(sizing.unit(), count)
                        .with("current", size)
                        .with("desired", requireNonNull(plan.desired())),
                size,
                plan.desired());
    }

    public void resized(Sizing sizing, Instant now) {
        delaysBegan.put(sizing.subject().id(), now);
    }

    public void forget(Ref.Id subject) {
        delaysBegan.remove(subject);
    }

    private Plan correct(Sizing sizing, Size size, Correction correction, String cluster, Instant began, Instant now) {
        Finding.Fault fault = correction.cause().fault();
        Size wanted = correction.wanted();
        String why = " for " + cluster + ": " + correction.cause().detail();
        String waits = "The resize of " + sizing + " to " + wanted + " waits. ";
        boolean shrinks = fault == Finding.Fault.TOO_LARGE;
        Instant allowed =
                fault == Finding.Fault.PRESENCE ? began : began.plus(shrinks ? sizing.downDelay() : sizing.upDelay());
        if (allowed.isAfter(now)) {
            Reason reason = shrinks ? ResizerReason.SCALE_DOWN_DELAYED : ResizerReason.SCALE_UP_DELAYED;
            return new Plan(
                    sizing.hold(
                                    now,
                                    reason,
                                    waits + "The scale-" + (shrinks ? "down" : "up") + " delay has not passed" + why)
                            .until(allowed),
                    size,
                    wanted);
        }
        Optional<Brakes.Brake> brake = brakes.engaged();
        if (brake.isPresent()) {
            Size grown = size.raisedTo(wanted);
            if (shrinks || grown.stored().equals(size.stored())) {
                return new Plan(
                        sizing.hold(
                                now, brake.get().reason(), waits + brake.get().message()),
                        size,
                        wanted);
            }
            wanted = grown;
        }
        Decision resize = Decision.of(
                now,
                Scaler.RESIZER,
                sizing.subject(),
                Action.RESIZE,
                ResizerReason.RESIZED,
                "Resized " + sizing + " to " + wanted + why);
        return new Plan(sizing.about(resize).asEvent(), size, wanted);
    }
}
