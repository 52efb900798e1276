package dev.trimtab.tools.input;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.trimtab.core.model.BadInput;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The row that names the columns. Names match whatever their letter case, spaces and punctuation. */
record CsvHeader(char separator, long line, List<String> names) {
    /** In order of preference. */
    static final List<String> TIME =
            List.of("timestamp", "timestamp utc", "datetime", "time", "time utc", "date", "ds", "ts");

    private static final String SEPARATORS = ",;\t|";
    static final int MAX_ROWS_ABOVE = 50;
    private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

    /**
     * The first row, with any separator, that names the key column and stands above a row with a number there.
     *
     * @param lacking says what is missing, given the file's first row
     */
    static CsvHeader find(
            CsvFile file, String expected, Function<CsvHeader, OptionalInt> keyColumn, UnaryOperator<String> lacking) {
        String first = rows(file, ',', 1).stream()
                .map(record -> String.join(",", record.getFields()))
                .findFirst()
                .orElse("");
        String declared = first.matches("(?i)sep=[^\"]") ? first.substring(4) : "";
        Optional<CsvHeader> withoutData = Optional.empty();
        for (char separator : (declared + SEPARATORS).toCharArray()) {
            List<CsvRecord> rows = rows(file, separator, MAX_ROWS_ABOVE + 2);
            for (int i = 0; i < rows.size(); i++) {
                CsvHeader header = new CsvHeader(
                        separator,
                        rows.get(i).getStartingLineNumber(),
                        rows.get(i).getFields());
                OptionalInt key = keyColumn.apply(header);
                if (key.isPresent() && header.names.size() > 1) {
                    if (i + 1 < rows.size() && looksLikeData(rows.get(i + 1), key.getAsInt())) {
                        return header;
                    }
                    withoutData = withoutData.or(() -> Optional.of(header));
                }
            }
        }
        return withoutData.orElseThrow(() -> missing(file, first, expected, lacking));
    }

    /** The column of times: the one that is given by name or by number, or else one with a usual name. */
    OptionalInt time(@Nullable String given) {
        if (given == null) {
            return first(TIME);
        }
        Integer number = Ints.tryParse(given);
        if (number == null) {
            return first(List.of(given));
        }
        // A row with a digit there is no header, but data or a title.
        return number >= 1
                        && number <= names.size()
                        && !DIGIT.matchesAnyOf(names.get(number - 1).replaceFirst("^Unnamed: 0$", ""))
                ? OptionalInt.of(number - 1)
                : OptionalInt.empty();
    }

    private static BadInput missing(CsvFile file, String first, String expected, UnaryOperator<String> lacking) {
        if (isJson(file)) {
            return new BadInput(file.name()
                    + " is JSON, as Prometheus' API gives it, and not CSV. Export CSV with the header " + expected);
        }
        if (first.isEmpty()) {
            try {
                file.read(',', Row::isBlank);
            } catch (CsvFile.Malformed e) {
                return e.in(file);
            }
            return new BadInput(file.name() + " is empty; expected the header " + expected);
        }
        if (first.contains("\0")) {
            return new BadInput(file.name() + " is not UTF-8 text; save it as CSV in UTF-8");
        }
        return new BadInput(file.name() + ", line 1: no header with " + lacking.apply(Row.quote(first)));
    }

    private static boolean isJson(CsvFile file) {
        return file.start().matches("(?s)\uFEFF?\\s*(\\[\\s*)?[{\\[]\\s*[\"\\d].*");
    }

    private static boolean looksLikeData(CsvRecord row, int key) {
        return key < row.getFieldCount() && DIGIT.matchesAnyOf(row.getField(key));
    }

    private static List<CsvRecord> rows(CsvFile file, char separator, int most) {
        List<CsvRecord> rows = new ArrayList<>();
        try {
            file.read(separator, record -> Row.isBlank(record) || (rows.add(record) && rows.size() < most));
        } catch (CsvFile.Malformed _) {
            // With the wrong separator, quotes are out of place. With the right one, reading the rows reports it.
        }
        return rows;
    }

    /** The column with the first of these spellings that any has. */
    OptionalInt first(List<String> spellings) {
        return spellings.stream().flatMapToInt(this::all).findFirst();
    }

    IntStream all(String spelling) {
        String wanted = plain(spelling);
        return IntStream.range(0, names.size()).filter(i -> plain(names.get(i)).equals(wanted));
    }

    private static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
    }
}
