package dev.trimtab.tools.input;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the times of one column, to the millisecond. */
final class Timestamps {
    private static final int MAX_LENGTH = 80;
    private static final CharMatcher SPACES = CharMatcher.whitespace();
    private static final String CLEAN = "0000-00-00T00:00:00Z";
    private static final Pattern EPOCH =
            Pattern.compile("(\\d{9,10}|[3-9]\\d{11}|\\d{13}|\\d{16}|\\d{19})(?:[.,](\\d{1,9}))?");
    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d+(?:[.,]\\d+)?(?:[eE][-+]?\\d+)?");
    private static final Pattern COMPACT = Pattern.compile("(\\d{8})T?(\\d{2})(\\d{2})(\\d{2})(Z?)");
    private static final Pattern CLOCK =
            Pattern.compile("(?i)(?:T|,? (?:at )?|_)(\\d{1,2}):(\\d{2})(?::(\\d{2})(?:[.,](\\d{1,9}))?)?"
                    + " ?(?:([ap])\\.?m\\.?)? ?(?:(z|utc|gmt)?(?:([+-]\\d{1,2}(?::?\\d{2})?)(?: [a-z]{3,5})?)?)$");
    private static final Instant LATEST = Instant.parse("2200-01-01T00:00:00Z");

    private final Dates dates;
    private final ZoneId zone;
    private String previousText = "";
    private Instant previous = Instant.EPOCH;

    Timestamps(Sheet sheet, CsvOptions options) {
        dates = new Dates(sheet, options.dateOrder());
        zone = options.zone();
    }

    Instant parse(String text) {
        if (text.isEmpty() || !text.equals(previousText)) {
            try {
                previous = isClean(text) ? clean(text) : spelled(SPACES.collapseFrom(text, ' '));
            } catch (DateTimeException e) {
                throw new BadCell(
                        "is not a valid time: " + Throwables.getRootCause(e).getMessage());
            }
            if (previous.isBefore(Instant.EPOCH) || previous.isAfter(LATEST)) {
                throw new BadCell("is not between the years 1970 and 2200");
            }
            previousText = text;
        }
        return previous;
    }

    private static boolean isClean(String text) {
        boolean clean = text.length() == CLEAN.length();
        for (int i = 0; clean && i < CLEAN.length(); i++) {
            char c = text.charAt(i);
            clean = CLEAN.charAt(i) == '0' ? c >= '0' && c <= '9' : c == CLEAN.charAt(i);
        }
        return clean;
    }

    /** Several times quicker than a formatter, which matters at ten million rows. */
    private static Instant clean(String text) {
        return LocalDateTime.of(
                        Integer.parseInt(text, 0, 4, 10),
                        Integer.parseInt(text, 5, 7, 10),
                        Integer.parseInt(text, 8, 10, 10),
                        Integer.parseInt(text, 11, 13, 10),
                        Integer.parseInt(text, 14, 16, 10),
                        Integer.parseInt(text, 17, 19, 10))
                .toInstant(ZoneOffset.UTC);
    }

    private Instant spelled(String text) {
        if (text.length() > MAX_LENGTH) {
            throw notATime();
        }
        Matcher epoch = EPOCH.matcher(text);
        if (epoch.matches()) {
            // Seconds have nine or ten digits, and each finer unit three more.
            int finer = (epoch.group(1).length() - 9) / 3 * 3;
            String number = epoch.group(1) + "." + Objects.toString(epoch.group(2), "0");
            return Instant.ofEpochMilli(
                    new BigDecimal(number).movePointRight(3 - finer).longValue());
        }
        Matcher compact = COMPACT.matcher(text);
        String written = compact.matches() ? compact.replaceFirst("$1T$2:$3:$4$5") : text;
        Matcher clock = CLOCK.matcher(written);
        boolean timed = clock.find();
        LocalDateTime local = dates.parse(timed ? written.substring(0, clock.start()) : written)
                .orElseThrow(() -> NUMBER.matcher(text).matches()
                        ? new BadCell(
                                "is a number, but not Unix seconds or milliseconds in full; if a spreadsheet wrote it, format the column as a date")
                        : notATime())
                .atTime(timed ? time(clock) : LocalTime.MIDNIGHT);
        if (timed && clock.group(7) != null) {
            return local.toInstant(ZoneOffset.of(clock.group(7).replaceFirst("^([+-])(\\d:?\\d{2})$", "$10$2")));
        }
        return timed && clock.group(6) != null ? local.toInstant(ZoneOffset.UTC) : inZone(local);
    }

    private static LocalTime time(Matcher clock) {
        int hour = Integer.parseInt(clock.group(1));
        if (clock.group(5) != null) {
            if (hour > 12) {
                throw new BadCell("has an hour over 12 with AM or PM");
            }
            hour = hour % 12 + (clock.group(5).equalsIgnoreCase("p") ? 12 : 0);
        }
        int second = Integer.parseInt(Objects.toString(clock.group(3), "0"));
        int millis = Integer.parseInt(Strings.padEnd(Objects.toString(clock.group(4), ""), 3, '0'), 0, 3, 10);
        return LocalTime.of(hour, Integer.parseInt(clock.group(2)), second, millis * 1_000_000);
    }

    /** When the clocks go back an hour is written twice. It is the one nearer to the row above. */
    private Instant inZone(LocalDateTime local) {
        ZonedDateTime zoned = local.atZone(zone);
        Instant earlier = zoned.withEarlierOffsetAtOverlap().toInstant();
        Instant later = zoned.withLaterOffsetAtOverlap().toInstant();
        return Duration.between(previous, later)
                                .abs()
                                .compareTo(Duration.between(previous, earlier).abs())
                        < 0
                ? later
                : earlier;
    }

    private static BadCell notATime() {
        return new BadCell("is not a time such as 2025-01-06T07:15:00Z or Unix seconds");
    }
}
