package dev.trimtab.resizer;

import dev.trimtab.decision.Decision;
import dev.trimtab.decision.Reason;
import dev.trimtab.decision.Scaler;
import dev.trimtab.model.Container;
import dev.trimtab.model.Ref;
import dev.trimtab.model.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * How one container is sized: a ResizePolicy, or the sidecar's flags.
 *
 * @param subject what Decisions are about
 * @param unit what is counted, in the plural, such as {@code nodes}
 * @param upDelay as the other delay, counted from the start or the last write
 */
public record Sizing(
        Ref subject,
        Ref target,
        String container,
        Formula formula,
        Rules rules,
        String unit,
        Duration upDelay,
        Duration downDelay) {
    public Sizing withFormula(Formula other) {
        return new Sizing(subject, target, container, other, rules, unit, upDelay, downDelay);
    }

    /** The container in the target's template, which may be a sidecar. */
    public Optional<Container> find(Workload workload) {
        return workload.template().spec().running().stream()
                .filter(it -> it.name().equals(container))
                .findFirst();
    }

    public Decision hold(Instant now, Reason reason, String message) {
        return about(Decision.hold(now, Scaler.RESIZER, subject, reason, message));
    }

    Decision about(Decision decision) {
        return subject.id().equals(target.id()) ? decision : decision.about(target);
    }

    @Override
    public String toString() {
        return "container " + container + " of " + target;
    }
}
