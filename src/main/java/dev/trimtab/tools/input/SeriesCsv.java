package dev.trimtab.tools.input;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.scaler.predictive.forecast.Series;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a {@code timestamp,value} file into a regular series. */
public final class SeriesCsv {
    private static final Pattern NOT_FINITE = Pattern.compile("(?i)[-+]?(?:nan|inf|infinity|∞)");
    private static final List<String> VALUE = List.of("value", "values", "y");

    /** A value of {@code NaN} is a gap. */
    record Reading(long millis, double value, long line) {}

    private SeriesCsv() {}

    /** Reads the named column, or without a name {@code value} or else the only one. Neither end is a gap. */
    public static Series read(Path path, CsvOptions options, @Nullable String column) {
        try (CsvFile file = CsvFile.open(path)) {
            return read(file, options, column);
        }
    }

    private static Series read(CsvFile file, CsvOptions options, @Nullable String column) {
        Sheet sheet = Sheet.ofTimes(file, "timestamp,value", options);
        int value = valueColumn(sheet, column);
        Timestamps timestamps = new Timestamps(sheet, options);
        Numbers numbers = new Numbers(sheet, value, options, Set.of(), BigDecimal.ONE);
        List<Reading> readings = new ArrayList<>();
        sheet.forEach(row -> {
            if (readings.size() == Series.MAX_POINTS) {
                throw new BadInput(
                        file.name() + " has more than " + Series.MAX_POINTS + " rows, the limit for a series");
            }
            long millis = row.read(sheet.keyColumn(), timestamps::parse).toEpochMilli();
            return readings.add(new Reading(millis, row.read(value, text -> number(numbers, text)), row.line()));
        });
        if (readings.isEmpty()) {
            throw sheet.noRows();
        }
        if (readings.stream().allMatch(reading -> Double.isNaN(reading.value))) {
            throw sheet.badHeader(
                    "the column " + Row.quote(sheet.header().names().get(value)) + " has no number in any row");
        }
        readings.sort(Comparator.comparingLong(Reading::millis));
        return Grid.of(file.name(), withoutRepeats(file, readings)).trimmed();
    }

    private static int valueColumn(Sheet sheet, @Nullable String column) {
        CsvHeader header = sheet.header();
        if (column != null) {
            // Two of Grafana's series may differ in punctuation alone.
            int exact = header.names().indexOf(column);
            return exact >= 0 && exact == header.names().lastIndexOf(column) ? exact : sheet.column(List.of(column));
        }
        if (header.first(VALUE).isPresent()) {
            return sheet.column(VALUE);
        }
        int[] others = IntStream.range(0, header.names().size())
                .filter(i -> i != sheet.keyColumn() && !header.names().get(i).isEmpty())
                .toArray();
        if (others.length != 1) {
            throw sheet.badHeader("no column 'value'; name the one to forecast with --column");
        }
        return others[0];
    }

    private static double number(Numbers numbers, String text) {
        if (NOT_FINITE.matcher(text).matches()) {
            return Double.NaN;
        }
        double value = numbers.parse(text).map(BigDecimal::doubleValue).orElse(Double.NaN);
        if (Double.isInfinite(value)) {
            throw new BadCell("is too large");
        }
        return value;
    }

    private static List<Reading> withoutRepeats(CsvFile file, List<Reading> sorted) {
        List<Reading> unique = new ArrayList<>(sorted.size());
        for (Reading reading : sorted) {
            if (unique.isEmpty() || unique.getLast().millis != reading.millis) {
                unique.add(reading);
            } else if (Double.isNaN(unique.getLast().value)) {
                unique.set(unique.size() - 1, reading);
            } else if (!Double.isNaN(reading.value) && reading.value != unique.getLast().value) {
                throw new BadInput(("%s, line %d: the timestamp %s is also on line %d, with another value."
                                + " Export one series; if the clocks went back, pass --timezone")
                        .formatted(
                                file.name(),
                                reading.line,
                                Instant.ofEpochMilli(reading.millis),
                                unique.getLast().line));
            }
        }
        return unique;
    }
}
