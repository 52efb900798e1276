package dev.trimtab.scaler.vertical.updater;

import dev.trimtab.core.coordination.Disruption;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is to be done about one pod: a command, or a wait. */
public sealed interface PodStep permits Command, PodStep.Wait {
    record Wait(Reason reason, String message, @Nullable Instant until) implements PodStep {
        private static final Set<Reason> NEED_ATTENTION = Set.of(
                VerticalReason.WEBHOOK_NOT_REGISTERED,
                CommonReason.FAILED_BEFORE,
                VerticalReason.REPLACEMENT_UNCHANGED,
                VerticalReason.REPLACEMENT_REFUSED,
                VerticalReason.QUOTA_EXCEEDED,
                VerticalReason.NO_ROOM,
                VerticalReason.WRITE_REFUSED,
                VerticalReason.FEATURE_DISABLED,
                VerticalReason.IN_PLACE_RESIZE_SKIPPED);

        static Wait of(Disruption.Objection objection) {
            return new Wait(objection.reason(), "it " + objection.why(), objection.until());
        }

        static Optional<Wait> because(Reason reason, String message) {
            return Optional.of(new Wait(reason, message, null));
        }

        static Optional<Wait> until(Instant time, Reason reason, String message) {
            return Optional.of(new Wait(reason, message, time));
        }

        /** Whether it is more than the ordinary pace of updates, and may not pass by itself. */
        public boolean blocks() {
            return NEED_ATTENTION.contains(reason);
        }
    }
}
