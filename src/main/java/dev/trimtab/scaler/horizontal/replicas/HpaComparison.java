package dev.trimtab.scaler.horizontal.replicas;

import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import dev.trimtab.scaler.horizontal.spec.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compares our answer for an HPA with that of the controller which acts on it. */
public final class HpaComparison {
    private @Nullable Instant differingSince;

    /** The other controller's rescales count against the rate limits as ours would have. */
    public void follow(Status theirs, ScaleHistory history) {
        Instant scaled = theirs.lastScaleTime();
        if (scaled != null && scaled.isAfter(history.lastRescale())) {
            history.rescaled(theirs.desiredReplicas() - theirs.currentReplicas(), scaled);
        }
    }

    /** The two look at different moments, so a difference counts only once it has outlasted a sync period. */
    public Optional<Decision> compare(Autoscaler hpa, Evaluation ours, Duration syncPeriod, Instant now) {
        Status theirs = hpa.status();
        int desired = ours.rescale() == null
                ? ours.status().currentReplicas()
                : ours.status().desiredReplicas();
        // A controller that has never come to a count leaves desiredReplicas at 0, which does not ask for zero.
        boolean silent = theirs.desiredReplicas() == 0 && !theirs.has(Status.Type.SCALING_ACTIVE);
        if (desired == theirs.desiredReplicas()
                || (silent && (ours.rescale() == null || theirs.conditions().isEmpty()))) {
            differingSince = null;
            return Optional.empty();
        }
        Instant since = Objects.requireNonNullElse(differingSince, now);
        differingSince = since;
        if (!now.isAfter(since.plus(syncPeriod))) {
            return Optional.empty();
        }
        Decision outcome = ours.outcome();
        String message = "Trimtab would have " + desired + " replicas, and the cluster's HPA controller wants "
                + theirs.desiredReplicas() + ". Trimtab's reason is "
                + outcome.reason().code() + ": " + outcome.message();
        return Optional.of(Decision.hold(now, Scaler.HORIZONTAL, hpa.ref(), CommonReason.DISAGREES, message)
                .with("desiredReplicas", desired)
                .with("hpaDesiredReplicas", theirs.desiredReplicas())
                .with("reason", outcome.reason().code())
                .with("since", since)
                .about(hpa.target())
                .onTopic("comparison"));
    }
}
