package dev.trimtab.scaler.predictive.publishing;

import dev.trimtab.scaler.predictive.forecast.Forecast;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A forecast made earlier, row by row: a fitting image's, or our own from before a restart. */
public record ForecastTable(NavigableMap<Instant, Forecast> rows) {
    /** A row stands until the next one, but not across a hole or for long after the end. */
    private static final Duration LONGEST_ROW = Duration.ofHours(1);

    /** Beyond the longest gap and lead, and the time until the rows are read again. */
    private static final Duration REACH = Duration.ofDays(3);

    private static final long MOST_ROWS = REACH.plus(LONGEST_ROW).dividedBy(Knowledge.STEP) + 1;

    /** Negative numbers become 0, and a band that does not hold its value is dropped. */
    public static Forecast row(Instant time, double value, double lower, double upper) {
        double kept = Math.max(0, value);
        return lower <= value && value <= upper
                ? new Forecast(time, kept, Math.max(0, lower), Math.max(0, upper), kept)
                : new Forecast(time, kept, kept, kept, kept);
    }

    /** The newer table from its first row on, and this one before that. Rows that are overdue or far ahead are dropped, and of too many, the highest of each five minutes is kept. */
    public ForecastTable replacedBy(ForecastTable newer, Instant now) {
        NavigableMap<Instant, Forecast> merged =
                new TreeMap<>(newer.rows.isEmpty() ? rows : rows.headMap(newer.rows.firstKey(), false));
        merged.putAll(newer.rows);
        merged.headMap(now.minus(LONGEST_ROW)).clear();
        merged.tailMap(now.plus(REACH)).clear();
        return new ForecastTable(merged.size() > MOST_ROWS ? thinned(merged.values()) : merged);
    }

    private static NavigableMap<Instant, Forecast> thinned(Collection<Forecast> all) {
        NavigableMap<Instant, Forecast> highest = new TreeMap<>();
        for (Forecast row : all) {
            Instant step = Knowledge.stepOf(row.time());
            highest.merge(
                    step,
                    new Forecast(step, row.value(), row.lower(), row.upper(), row.raw()),
                    BinaryOperator.maxBy(Comparator.comparingDouble(Forecast::value)));
        }
        return highest;
    }

    /** The highest row from now to a gap ahead, raised by as much as the reading, if any, exceeds its own row. */
    Optional<Forecast> highest(Instant now, Duration gap, @Nullable MetricSample reading) {
        return Stream.concat(at(now).stream(), rows.subMap(now, false, now.plus(gap), true).values().stream())
                .map(row -> reading == null
                        ? row
                        : at(reading.time())
                                .map(past -> adjusted(row, past, reading.value()))
                                .orElse(row))
                .max(Comparator.comparingDouble(Forecast::value));
    }

    private Optional<Forecast> at(Instant time) {
        return Optional.ofNullable(rows.floorEntry(time))
                .map(Map.Entry::getValue)
                .filter(row -> time.isBefore(
                        row.time().plus(row.time().equals(rows.lastKey()) ? Knowledge.STEP : LONGEST_ROW)));
    }

    /** As far up in the band as the actual value lay in its own, and beyond the band by as much. Never down. */
    private static Forecast adjusted(Forecast row, Forecast past, double actual) {
        if (actual <= past.value() || past.upper() <= past.value() || row.upper() <= row.lower()) {
            return row;
        }
        double share = Math.min(1, (actual - past.value()) / (past.upper() - past.value()));
        double value = row.value() + share * (row.upper() - row.value()) + Math.max(0, actual - past.upper());
        return new Forecast(row.time(), value, row.lower(), Math.max(value, row.upper()), row.raw());
    }
}
