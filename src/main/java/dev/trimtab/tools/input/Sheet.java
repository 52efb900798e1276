package dev.trimtab.tools.input;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.trimtab.core.model.BadInput;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** The header of a file and the rows of data below it. */
final class Sheet {
    private final CsvFile file;
    private final CsvHeader header;
    private final String expected;
    private final int key;

    private Sheet(CsvFile file, String expected, CsvHeader header, ToIntFunction<Sheet> key) {
        this.file = file;
        this.expected = expected;
        this.header = header;
        this.key = key.applyAsInt(this);
    }

    /** One whose key column holds times. {@code expected} is the header of a clean file, for messages. */
    static Sheet ofTimes(CsvFile file, String expected, CsvOptions options) {
        String given = options.timeColumn();
        CsvHeader header = CsvHeader.find(
                file,
                expected,
                row -> row.time(given),
                found -> given == null
                        ? "a timestamp column in the first %d rows; expected %s, found %s. If the times are in a column of another name or of none, pass --time-column with its name or number"
                                .formatted(CsvHeader.MAX_ROWS_ABOVE, expected, found)
                        : "the --time-column %s in the first %d rows; found %s"
                                .formatted(Row.quote(given), CsvHeader.MAX_ROWS_ABOVE, found));
        return new Sheet(
                file,
                expected,
                header,
                sheet -> given == null
                        ? sheet.column(CsvHeader.TIME)
                        : header.time(given).orElseThrow());
    }

    /** One whose key column has this name, and holds numbers. */
    static Sheet of(CsvFile file, String expected, String key) {
        CsvHeader header = CsvHeader.find(
                file,
                expected,
                row -> row.first(List.of(key)),
                found -> "a column " + key + "; expected " + expected + ", found " + found);
        return new Sheet(file, expected, header, sheet -> sheet.column(List.of(key)));
    }

    CsvHeader header() {
        return header;
    }

    /** The one by which the header was found. */
    int keyColumn() {
        return key;
    }

    /** The one column that has the first of these spellings that any has. */
    int column(List<String> spellings) {
        int column = header.first(spellings)
                .orElseThrow(
                        () -> badHeader("no column " + Row.quote(spellings.getFirst()) + "; expected " + expected));
        if (header.all(header.names().get(column)).count() > 1) {
            throw badHeader("two columns are named " + Row.quote(header.names().get(column)));
        }
        return column;
    }

    BadInput badHeader(String problem) {
        String names = header.names().stream().limit(12).map(Row::quote).collect(Collectors.joining(", "));
        return new BadInput("%s, line %d: %s. The header has %s".formatted(file.name(), header.line(), problem, names));
    }

    BadInput noRows() {
        return new BadInput(file.name() + " has no rows of data below the header on line " + header.line());
    }

    /** Passes each row until the visitor returns false, and tells whether it saw them all. */
    boolean forEach(Predicate<Row> visitor) {
        try {
            return file.read(header.separator(), record -> {
                if (!isData(record)) {
                    return true;
                }
                Row row = new Row(file.name(), header, record);
                row.requireNoExtraCells();
                return visitor.test(row);
            });
        } catch (CsvFile.Malformed e) {
            throw e.in(file);
        }
    }

    /** The first thing that a cell of the column gives away about how the file is written. */
    <T> Optional<T> lookAhead(int column, long mostLines, Function<String, Optional<T>> evidence) {
        List<T> found = new ArrayList<>();
        forEach(row -> {
            evidence.apply(row.text(column)).ifPresent(found::add);
            return found.isEmpty() && row.line() < mostLines;
        });
        return found.stream().findFirst();
    }

    /** Not so are titles, empty rows, comments, and the header again where files were joined. */
    private boolean isData(CsvRecord record) {
        if (record.getStartingLineNumber() <= header.line() || Row.isBlank(record)) {
            return false;
        }
        String when = key < record.getFieldCount() ? record.getField(key) : "";
        boolean comment = record.getField(0).startsWith("#") && (key == 0 || when.isEmpty());
        // Of a column without a name, the other names tell a header from a row that lacks its time.
        boolean headerAgain =
                when.replace("\uFEFF", "").equalsIgnoreCase(header.names().get(key))
                        && (!when.isEmpty() || record.getFields().equals(header.names()));
        return !comment && !headerAgain;
    }
}
