package dev.trimtab.cli;

import com.google.common.base.Ascii;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Durations;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;

/** Reads a moment of the past as people give it. Without a zone it is in UTC, as are the times that Trimtab prints. */
final class PastTimes {
    private PastTimes() {}

    /** A time without seconds stands for the end of its minute. Throws {@link BadInput} that names the flag. */
    static Instant parse(String flag, String given, Instant now) {
        String text = Ascii.toUpperCase(given.strip()).replaceFirst(" +", "T");
        Duration rest = text.matches("(.*T)?\\d\\d:\\d\\d([Z+-].*)?") ? Duration.ofSeconds(59) : Duration.ZERO;
        Instant time;
        try {
            time = text.contains(":")
                    ? moment(text, now)
                    : now.minus(Durations.parse(given.strip()).abs());
        } catch (DateTimeException | IllegalArgumentException e) {
            throw new BadInput(flag + ": '" + given + "' is not a time such as 2026-05-01T03:15:00Z, 03:15 or 9h", e);
        }
        if (time.isAfter(now.plusSeconds(60))) {
            throw new BadInput(flag + ": " + time + " is in the future; a time without a zone is in UTC");
        }
        return time.plus(rest);
    }

    private static Instant moment(String text, Instant now) {
        if (!text.contains("T")) {
            Instant today =
                    now.atZone(ZoneOffset.UTC).with(LocalTime.parse(text)).toInstant();
            return today.isAfter(now) ? today.minus(Duration.ofDays(1)) : today;
        }
        return text.matches(".*T.*[Z+-].*")
                ? OffsetDateTime.parse(text).toInstant()
                : LocalDateTime.parse(text).toInstant(ZoneOffset.UTC);
    }
}
