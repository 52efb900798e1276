package dev.trimtab.platform.reporting.explain;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Durations;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The stretch of time that a question is about.
 *
 * @param since null for the usual few earlier Decisions, however old
 * @param at null for now
 */
public record Period(@Nullable Duration since, @Nullable Instant at) {
    public static final Period USUAL = new Period(null, null);

    /** From a request's parameters, which are empty where absent. Throws {@link BadInput}. */
    public static Period parse(String since, String at) {
        try {
            return new Period(since.isEmpty() ? null : Durations.parse(since), at.isEmpty() ? null : Instant.parse(at));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new BadInput("since must be a duration such as 12h, and at a time such as 2026-05-01T03:15:00Z", e);
        }
    }

    /** A time that is given to the second stands for all of that second. */
    public Instant end() {
        return at == null
                ? Instant.MAX
                : at.equals(at.truncatedTo(ChronoUnit.SECONDS)) ? at.plusNanos(999_999_999) : at;
    }

    public Instant start(Instant now) {
        return since == null ? Instant.MIN : Objects.requireNonNullElse(at, now).minus(since);
    }
}
