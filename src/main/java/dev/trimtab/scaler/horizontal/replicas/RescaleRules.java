package dev.trimtab.scaler.horizontal.replicas;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.Reverts;
import dev.trimtab.core.coordination.Setback;
import dev.trimtab.core.coordination.WorkloadPause;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.model.Durations;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import dev.trimtab.scaler.horizontal.spec.HorizontalConfig;
import dev.trimtab.scaler.horizontal.spec.HorizontalReason;
import dev.trimtab.scaler.horizontal.spec.Status;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** The last steps of a pass: from a demand or a broken bound to a rescale, or to a hold that says what is in the way. */
public record RescaleRules(
        HorizontalConfig config,
        Optional<Brakes.Brake> brake,
        Reverts reverts,
        Autoscaler autoscaler,
        ScaleHistory history,
        int current,
        StatusBuilder draft,
        Instant now) {

    /** The bounds are the operator's own, so no pause stands in their way. */
    public Evaluation toBounds() {
        return current > autoscaler.maxReplicas()
                ? asTold(autoscaler.maxReplicas(), "Current number of replicas above Spec.MaxReplicas")
                : asTold(
                        autoscaler.minReplicas(),
                        draft.bySchedule().isEmpty()
                                ? "Current number of replicas below Spec.MinReplicas"
                                : "The minimum is " + autoscaler.minReplicas() + draft.bySchedule());
    }

    public Evaluation toFallback(int replicas, Instant failingSince) {
        return asTold(
                replicas,
                "Every metric has failed since " + failingSince.truncatedTo(ChronoUnit.SECONDS)
                        + ", so the fallback applies");
    }

    public Evaluation toPausedCount(WorkloadPause pause) {
        int wanted = pause.replicas().orElseThrow();
        int replicas = Math.clamp(wanted, autoscaler.minReplicas(), autoscaler.maxReplicas());
        String why = pause.describe() + (replicas == wanted ? "" : ". Its bounds allow only " + replicas);
        draft.set(Status.Type.SCALING_ACTIVE, false, CommonReason.PAUSED, why);
        return replicas == current
                ? draft.unchanged(draft.hold(CommonReason.PAUSED, why).until(pause.until()))
                : asTold(replicas, why);
    }

    private Evaluation asTold(int replicas, String why) {
        return move(replicas, why, brake.filter(it -> it.reason() != CommonReason.PAUSED));
    }

    /** Usage that was polled before the last rescale tells nothing of the pods that are left, so it shrinks nothing more. */
    public Evaluation toDemand(ReplicaDemand demand, Instant usagePolled) {
        Normaliser normaliser = new Normaliser(autoscaler, history, config.downscaleStabilization(), current, now);
        Normaliser.Step stabilised = normaliser.stabilise(demand.replicas());
        Normaliser.Step limited = normaliser.limit(stabilised.replicas());
        boolean isLimited = limited.reason() != HorizontalReason.DESIRED_WITHIN_RANGE;
        draft.set(Status.Type.ABLE_TO_SCALE, true, stabilised.reason(), describe(stabilised));
        draft.set(Status.Type.SCALING_LIMITED, isLimited, limited.reason(), describe(limited));
        if (limited.replicas() == current) {
            // A bound explains a hold only if it stands between the demand and the present count.
            boolean windowHolds =
                    Integer.compare(stabilised.replicas(), current) != Integer.compare(demand.replicas(), current);
            Normaliser.Step cause = windowHolds ? stabilised : limited;
            String but = demand.replicas() == current
                    ? ""
                    : ", which asks for " + demand.replicas() + ". " + describe(cause);
            return draft.unchanged(
                    draft.hold(cause.reason(), "Replicas stay at " + current + ": " + demand.evidence() + but)
                            .until(cause.until()));
        }
        if (limited.replicas() < current && autoscaler.readsUsage() && !usagePolled.isAfter(history.lastRescale())) {
            return draft.unchanged(draft.hold(
                    HorizontalReason.RESCALED_RECENTLY,
                    waiting(limited.replicas()) + "usage has not been polled since the last rescale"));
        }
        return move(limited.replicas(), demand.why(current, limited.replicas()), brake);
    }

    private Evaluation move(int replicas, String why, Optional<Brakes.Brake> onShrinking) {
        if (replicas < current && onShrinking.isPresent()) {
            draft.set(
                    Status.Type.ABLE_TO_SCALE,
                    false,
                    onShrinking.get().reason(),
                    onShrinking.get().message());
            return draft.unchanged(draft.hold(
                    onShrinking.get().reason(),
                    waiting(replicas) + onShrinking.get().message()));
        }
        Setback setback =
                reverts.holding(counted(current), counted(replicas), now).orElse(null);
        if (setback != null) {
            return draft.unchanged(
                    draft.hold(CommonReason.FAILED_BEFORE, waiting(replicas) + "the last one " + setback.describe())
                            .until(setback.until()));
        }
        Instant allowed = history.lastRescale().plus(config.syncPeriod());
        if (allowed.isAfter(now)) {
            String rule = "a target is rescaled at most once in " + Durations.format(config.syncPeriod());
            return draft.unchanged(draft.hold(HorizontalReason.RESCALED_RECENTLY, waiting(replicas) + rule)
                    .until(allowed));
        }
        return draft.rescale(replicas, why);
    }

    public static String counted(int replicas) {
        return replicas + " replicas";
    }

    private String waiting(int replicas) {
        return "The step from " + current + " to " + replicas + " replicas waits: ";
    }

    private String describe(Normaliser.Step step) {
        return switch (step.reason()) {
            case SCALE_DOWN_STABILIZED -> "A recommendation within the scale-down window was higher";
            case SCALE_UP_STABILIZED -> "A recommendation within the scale-up window was lower";
            case SCALE_UP_LIMIT -> "The scale-up rate allows no more than " + step.replicas() + " now";
            case SCALE_DOWN_LIMIT -> "The scale-down rate allows no fewer than " + step.replicas() + " now";
            case TOO_MANY_REPLICAS -> "The maximum is " + step.replicas();
            case TOO_FEW_REPLICAS -> "The minimum is " + step.replicas() + draft.bySchedule();
            case READY_FOR_NEW_SCALE -> "No stabilization window holds the recommendation back";
            default -> "The desired count is within the bounds and rates";
        };
    }
}
