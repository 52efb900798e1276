package dev.trimtab.platform.prometheus;

import java.time.Duration;

/** A query that gave no usable answer. The message holds no secret, so it may go into a log or an Event. */
public final class QueryFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Duration retryAfter;

    public QueryFailure(String message) {
        this(message, Duration.ZERO);
    }

    public QueryFailure(String message, Duration retryAfter) {
        super(message);
        this.retryAfter = retryAfter;
    }

    /** How long the server asked us to stay away; zero if it did not say. */
    public Duration retryAfter() {
        return retryAfter;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
