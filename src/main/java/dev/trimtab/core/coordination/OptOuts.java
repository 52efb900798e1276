package dev.trimtab.core.coordination;

import com.google.common.base.Ascii;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Pod;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The annotations by which a pod asks to be left running. */
final class OptOuts {
    private static final String SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict";

    private OptOuts() {}

    static Optional<Disruption.Objection> of(Disruption disruption, Instant now) {
        Pod pod = disruption.pod();
        String safe = pod.annotations().getOrDefault(SAFE_TO_EVICT, "");
        // On a DaemonSet's pod it would keep every node for good, and charts put it there by habit.
        boolean goesWithNode = disruption.kind() == Disruption.Kind.DRAIN && pod.ownedByDaemonSet();
        if (!goesWithNode && (safe.equals("false") || safe.equals("on-completion"))) {
            return Optional.of(annotated(SAFE_TO_EVICT, safe, null));
        }
        String protection = pod.annotations().getOrDefault(Pod.DO_NOT_DISRUPT, "false");
        if (protection.equals("false")) {
            return Optional.empty();
        }
        Instant end = end(pod, protection);
        return end == null || end.isAfter(now)
                ? Optional.of(annotated(Pod.DO_NOT_DISRUPT, protection, end))
                : Optional.empty();
    }

    /** A duration counts from the pod's start. Any other value protects it for good. */
    private static @Nullable Instant end(Pod pod, String protection) {
        try {
            return Objects.requireNonNullElse(pod.status().startTime(), pod.created())
                    .plus(Durations.parse(protection));
        } catch (IllegalArgumentException _) {
            return null;
        }
    }

    private static Disruption.Objection annotated(String name, String value, @Nullable Instant until) {
        return new Disruption.Objection(
                CommonReason.OPTED_OUT,
                "is annotated " + name + ": \"" + Ascii.truncate(value, 40, "...") + "\"",
                until);
    }
}
