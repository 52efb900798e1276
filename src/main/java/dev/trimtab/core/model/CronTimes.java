package dev.trimtab.core.model;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Comparators;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The moments that a five-field cron expression names in a time zone. A time that the clocks skip comes when they jump.
 * One that they repeat comes the first time, and also the second if the expression is for every hour.
 */
public final class CronTimes {
    public static final int LONGEST_EXPRESSION = 256;

    private static final LocalDateTime PROBE = LocalDateTime.of(2024, 1, 1, 0, 0);

    /** The moments on both sides of a time. */
    private record Span(Instant last, Instant next) {}

    private final String expression;
    private final ZoneId zone;
    private final ExecutionTime calendar;
    private final boolean hourly;
    private volatile Span known = new Span(Instant.MAX, Instant.MIN);

    private CronTimes(String expression, ZoneId zone, ExecutionTime calendar) {
        this.expression = expression;
        this.zone = zone;
        this.calendar = calendar;
        this.hourly = expression.matches("\\S+ \\* .*");
    }

    /** Throws {@link BadInput} that names the field. */
    public static CronTimes parse(String field, String text, ZoneId zone) {
        if (text.length() > LONGEST_EXPRESSION) {
            throw new BadInput(field + ": is longer than " + LONGEST_EXPRESSION + " characters");
        }
        String expression = CharMatcher.whitespace().trimAndCollapseFrom(text, ' ');
        ExecutionTime calendar;
        try {
            calendar = ExecutionTime.forCron(new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX))
                    .parse(expression)
                    .validate());
        } catch (RuntimeException e) {
            throw new BadInput(
                    field + ": '" + text + "' is not a cron expression such as '0 8 * * 1-5': " + e.getMessage(), e);
        }
        if (calendar.nextExecution(PROBE.atZone(ZoneOffset.UTC)).isEmpty()) {
            throw new BadInput(field + ": '" + text + "' names a day that never comes");
        }
        return new CronTimes(expression, zone, calendar);
    }

    /** Throws {@link BadInput} that names the field. */
    public static ZoneId zone(String field, String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException e) {
            throw new BadInput(field + ": '" + name + "' is not a time zone such as Europe/Zurich or UTC", e);
        }
    }

    public String expression() {
        return expression;
    }

    public ZoneId zone() {
        return zone;
    }

    /** The latest moment that is not after this time. */
    public Instant last(Instant time) {
        return around(time).last();
    }

    /** The first moment after this time. */
    public Instant next(Instant time) {
        return around(time).next();
    }

    private Span around(Instant time) {
        Span span = known;
        if (time.isBefore(span.last()) || !time.isBefore(span.next())) {
            Span first = around(time, false);
            Span second = hourly ? around(time, true) : first;
            span = new Span(Comparators.max(first.last(), second.last()), Comparators.min(first.next(), second.next()));
            known = span;
        }
        return span;
    }

    /** The library is asked about a calendar without changes of the clocks, and its answers are placed in the zone here. */
    private Span around(Instant time, boolean secondPass) {
        ZonedDateTime minute =
                reached(time, secondPass).truncatedTo(ChronoUnit.MINUTES).atZone(ZoneOffset.UTC);
        return new Span(
                calendar.lastExecution(minute.plusMinutes(1))
                        .map(local -> moment(local.toLocalDateTime(), secondPass))
                        .orElse(Instant.EPOCH),
                calendar.nextExecution(minute)
                        .map(local -> moment(local.toLocalDateTime(), secondPass))
                        .orElse(Instant.MAX));
    }

    /** The local time, on a clock that stands still during the pass of a repeated hour that does not count. */
    private LocalDateTime reached(Instant time, boolean secondPass) {
        ZonedDateTime local = time.atZone(zone);
        ZoneOffsetTransition repeat = zone.getRules().getTransition(local.toLocalDateTime());
        if (repeat == null || secondPass == local.getOffset().equals(repeat.getOffsetAfter())) {
            return local.toLocalDateTime();
        }
        return (secondPass ? repeat.getDateTimeAfter() : repeat.getDateTimeBefore()).minusSeconds(1);
    }

    private Instant moment(LocalDateTime local, boolean secondPass) {
        ZoneOffsetTransition change = zone.getRules().getTransition(local);
        if (change == null) {
            return local.atZone(zone).toInstant();
        }
        return change.isGap()
                ? change.getInstant()
                : local.toInstant(secondPass ? change.getOffsetAfter() : change.getOffsetBefore());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CronTimes that && expression.equals(that.expression) && zone.equals(that.zone);
    }

    @Override
    public int hashCode() {
        return Objects.hash(expression, zone);
    }

    @Override
    public String toString() {
        return "'" + expression + "' in " + zone;
    }
}
