package dev.trimtab.core.model;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** A status condition. The status is {@code True}, {@code False} or {@code Unknown}. */
public record Condition(String status, String reason, String message, Instant since) {
    /** The condition that follows {@code before}. Its time moves only when its status does. */
    public static Condition after(
            @Nullable Condition before, boolean holds, String reason, String message, Instant now) {
        String status = holds ? "True" : "False";
        return new Condition(
                status,
                reason,
                message,
                before != null && before.status.equals(status) ? before.since : now.truncatedTo(ChronoUnit.SECONDS));
    }

    public boolean isTrue() {
        return status.equals("True");
    }

    public boolean isFalse() {
        return status.equals("False");
    }
}
