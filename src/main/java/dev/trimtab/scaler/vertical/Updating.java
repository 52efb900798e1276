package dev.trimtab.scaler.vertical;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.scaler.vertical.admission.Sized;
import dev.trimtab.scaler.vertical.spec.UpdateMode;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.spec.VpaStatus;
import dev.trimtab.scaler.vertical.updater.UpdatePlan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Turns one VPA's plan into conditions and into decisions. */
final class Updating {
    private Updating() {}

    static VpaStatus status(VpaStatus status, UpdatePlan plan, Instant now) {
        Sized.Cap cap = plan.cap();
        VpaStatus capped = cap == null
                ? status.without(VpaStatus.RECOMMENDATION_CAPPED)
                : status.with(
                        VpaStatus.RECOMMENDATION_CAPPED, true, cap.reason().code(), describe(cap), now);
        return plan.firstWait()
                .filter(waiting -> waiting.reason().blocks())
                // The first message stays, or the status would be rewritten whenever a count in it moves.
                .map(waiting -> capped.condition(VpaStatus.UPDATE_BLOCKED)
                                .filter(old -> old.reason()
                                        .equals(waiting.reason().reason().code()))
                                .isPresent()
                        ? capped
                        : capped.with(
                                VpaStatus.UPDATE_BLOCKED,
                                true,
                                waiting.reason().reason().code(),
                                describe(waiting),
                                now))
                .orElseGet(() -> capped.without(VpaStatus.UPDATE_BLOCKED));
    }

    static List<Decision> explain(Vpa vpa, UpdatePlan plan, Instant now) {
        List<Decision> decisions = new ArrayList<>();
        Sized.Cap cap = plan.cap();
        if (cap != null) {
            decisions.add(vpa.decision(now, Findings.CAP, Action.HOLD, cap.reason(), describe(cap))
                    .asWarning());
        }
        plan.waits().stream()
                .filter(waiting -> waiting.reason().reason() == VerticalReason.IN_PLACE_RESIZE_SKIPPED)
                .forEach(waiting -> decisions.add(Decision.hold(
                                now,
                                Scaler.VERTICAL,
                                waiting.pod().ref(),
                                waiting.reason().reason(),
                                describe(waiting))
                        .asEvent()));
        plan.firstWait()
                .map(waiting -> waiting(vpa, plan, waiting, now))
                .or(() -> idle(vpa, plan, now))
                .ifPresent(decisions::add);
        return decisions;
    }

    static Decision hold(Vpa vpa, Instant now, Reason reason, String message) {
        return vpa.decision(now, Findings.UPDATE, Action.HOLD, reason, message);
    }

    private static Decision waiting(Vpa vpa, UpdatePlan plan, UpdatePlan.Waiting first, Instant now) {
        Decision decision = hold(vpa, now, first.reason().reason(), describe(first))
                .with("waiting", plan.waits().size())
                .with("pods", plan.controlled())
                .until(plan.nextChange().orElse(null))
                .about(first.pod().ref());
        return first.reason().blocks() ? decision.asWarning() : decision;
    }

    private static Optional<Decision> idle(Vpa vpa, UpdatePlan plan, Instant now) {
        UpdateMode mode = vpa.update().mode();
        if (!plan.commands().isEmpty()) {
            return Optional.empty();
        }
        if (!mode.evicts() && !mode.resizes()) {
            return Optional.of(hold(
                    vpa,
                    now,
                    VerticalReason.UPDATES_OFF,
                    mode == UpdateMode.OFF
                            ? "Mode Off only recommends"
                            : "Mode Initial sizes new pods and leaves running ones alone"));
        }
        return Optional.of(
                vpa.status().recommendation().isEmpty()
                        ? hold(
                                vpa,
                                now,
                                VerticalReason.NO_RECOMMENDATION,
                                "No pod is changed until there is a recommendation")
                        : hold(
                                        vpa,
                                        now,
                                        VerticalReason.WITHIN_BOUNDS,
                                        "Every running pod is close enough to its recommendation")
                                .with("pods", plan.controlled()));
    }

    private static String describe(UpdatePlan.Waiting waiting) {
        return "Pod " + waiting.pod().key().name() + " stays as it is: "
                + waiting.reason().message();
    }

    private static String describe(Sized.Cap cap) {
        return "Pods are not given the full recommendation: " + cap.message();
    }
}
