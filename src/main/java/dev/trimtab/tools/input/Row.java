package dev.trimtab.tools.input;

import com.google.common.base.Ascii;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.trimtab.core.model.BadInput;
import java.util.function.Function;

/** One row of data, which knows where it stands. */
record Row(String file, CsvHeader header, CsvRecord record) {
    static boolean isBlank(CsvRecord record) {
        for (int i = 0; i < record.getFieldCount(); i++) {
            if (!record.getField(i).isEmpty()) {
                return false;
            }
        }
        return true;
    }

    /** A user's text as a message shows it: short, and with nothing that a terminal would act on. */
    static String quote(String text) {
        return "'" + Ascii.truncate(text, 60, "...").replaceAll("[\\p{Cc}\\p{Cf}]", "?") + "'";
    }

    long line() {
        return record.getStartingLineNumber();
    }

    /** Empty where the row is too short. */
    String text(int column) {
        return column < record.getFieldCount() ? record.getField(column) : "";
    }

    <T> T read(int column, Function<String, T> parser) {
        if (column >= record.getFieldCount()) {
            throw new BadInput(place(column) + ": the row ends before this column");
        }
        try {
            return parser.apply(record.getField(column));
        } catch (BadCell e) {
            throw new BadInput(place(column) + ": " + quote(record.getField(column)) + " " + e.getMessage(), e);
        }
    }

    /** A cell past the header's end means that the others may have slipped. */
    void requireNoExtraCells() {
        for (int i = header.names().size(); i < record.getFieldCount(); i++) {
            if (!record.getField(i).isEmpty()) {
                throw new BadInput(
                        "%s, line %d, column %d: the header has only %d columns; put a value that holds %s in quotes"
                                .formatted(
                                        file,
                                        line(),
                                        i + 1,
                                        header.names().size(),
                                        quote(String.valueOf(header.separator()))));
            }
        }
    }

    String place(int column) {
        return "%s, line %d, column %d (%s)"
                .formatted(
                        file,
                        line(),
                        column + 1,
                        quote(header.names().get(column)).replace("'", ""));
    }
}
