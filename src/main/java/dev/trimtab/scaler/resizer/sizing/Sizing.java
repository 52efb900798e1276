package dev.trimtab.scaler.resizer.sizing;

import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Workload;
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
        ResizeRules rules,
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

    public Decision about(Decision decision) {
        return subject.id().equals(target.id()) ? decision : decision.about(target);
    }

    @Override
    public String toString() {
        return "container " + container + " of " + target;
    }
}
