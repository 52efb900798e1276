package dev.trimtab.core.model;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as Go writes them, which is how flags, annotations and the metrics API give them. */
public final class Durations {
    private static final Pattern PART =
            Pattern.compile("(\\d{1,19}(?:\\.\\d{0,19})?|\\.\\d{1,19})(ns|us|µs|μs|ms|s|m|h|d|w)");

    private Durations() {}

    /** Reads {@code 90s}, {@code 1h30m} or {@code 1.5h}, and Prometheus's {@code 8d} and {@code 2w} too. */
    public static Duration parse(String text) {
        if (text.equals("0")) {
            return Duration.ZERO;
        }
        BigDecimal nanos = BigDecimal.ZERO;
        Matcher part = PART.matcher(text);
        int at = 0;
        do {
            if (!part.region(at, text.length()).lookingAt()) {
                throw new IllegalArgumentException("'" + text + "' is not a duration such as 30s, 10m or 1h30m");
            }
            nanos = nanos.add(new BigDecimal(part.group(1))
                    .multiply(BigDecimal.valueOf(unit(part.group(2)).toNanos())));
            at = part.end();
        } while (at < text.length());
        if (nanos.toBigInteger().bitLength() >= Long.SIZE) {
            throw new IllegalArgumentException("'" + text + "' is longer than the longest duration, 290 years");
        }
        return Duration.ofNanos(nanos.longValue());
    }

    /** Writes {@code 9m50s} or {@code 1h0m0s}: whole seconds, or milliseconds below one second. */
    public static String format(Duration duration) {
        if (duration.isNegative()) {
            return "-" + format(duration.negated());
        }
        if (duration.toSeconds() == 0 && duration.toMillis() > 0) {
            return duration.toMillis() + "ms";
        }
        String hours = duration.toHours() > 0 ? duration.toHours() + "h" : "";
        String minutes = duration.toMinutes() > 0 ? duration.toMinutesPart() + "m" : "";
        return hours + minutes + duration.toSecondsPart() + "s";
    }

    private static Duration unit(String suffix) {
        return switch (suffix) {
            case "ns" -> Duration.ofNanos(1);
            case "ms" -> Duration.ofMillis(1);
            case "s" -> Duration.ofSeconds(1);
            case "m" -> Duration.ofMinutes(1);
            case "h" -> Duration.ofHours(1);
            case "d" -> Duration.ofDays(1);
            case "w" -> Duration.ofDays(7);
            default -> Duration.ofNanos(1000);
        };
    }
}
