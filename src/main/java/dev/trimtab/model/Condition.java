package dev.trimtab.model;

import java.time.Instant;

/** A status condition of a pod or node. The status is {@code True}, {@code False} or {@code Unknown}. */
public record Condition(String status, String reason, String message, Instant since) {
    public boolean isTrue() {
        return status.equals("True");
    }

    public boolean isFalse() {
        return status.equals("False");
    }
}
