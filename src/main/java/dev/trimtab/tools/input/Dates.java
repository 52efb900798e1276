package dev.trimtab.tools.input;

import dev.trimtab.tools.input.CsvOptions.DateOrder;
import java.text.ParsePosition;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the dates of one column. Whether 01/02/2025 is in January comes from the option or the other rows. */
final class Dates {
    private static final Pattern YEAR_LAST =
            Pattern.compile("(\\d{1,2})([-/.]) ?(\\d{1,2})\\2 ?(\\d{4}|\\d{2})(?!\\d)");

    private static final List<DateTimeFormatter> SPELLINGS = Stream.of(
                    "uuuu-M-d",
                    "uuuu/M/d",
                    "uuuu.M.d",
                    "uuuuMMdd",
                    "uu-M-d",
                    "[EEEE][EEE][,][ ]d[.][ ][-][/]MMM['t'][.][,][ ][-][/][uuuu][uu]",
                    "[EEEE][EEE][,][ ]MMM['t'][.] d[,] uuuu")
            .flatMap(pattern -> Stream.of(pattern, pattern.replace("MMM", "MMMM")))
            .distinct()
            .map(pattern -> new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(pattern)
                    .toFormatter(Locale.ENGLISH)
                    .withResolverStyle(ResolverStyle.STRICT))
            .toList();

    private final Sheet sheet;
    private final boolean stated;
    private @Nullable DateOrder order;

    Dates(Sheet sheet, @Nullable DateOrder order) {
        this.sheet = sheet;
        this.order = order;
        stated = order != null;
    }

    Optional<LocalDate> parse(String text) {
        String date = yearFirst(text);
        return SPELLINGS.stream()
                .filter(spelling -> {
                    ParsePosition end = new ParsePosition(0);
                    return spelling.parseUnresolved(date, end) != null && end.getIndex() == date.length();
                })
                .findFirst()
                .map(spelling -> LocalDate.parse(date, spelling));
    }

    private String yearFirst(String text) {
        Matcher date = YEAR_LAST.matcher(text);
        if (!date.matches()) {
            return text;
        }
        if (date.group(4).length() == 2 && !date.group(2).equals(".") && !stated) {
            throw new BadCell("has a two-digit year, which could be first or last; pass --date-order dmy or mdy");
        }
        if (order == null) {
            order = sheet.lookAhead(sheet.keyColumn(), Long.MAX_VALUE, Dates::evidence)
                    .orElseThrow(() -> new BadCell(
                            "is ambiguous: the day or the month could be first; pass --date-order dmy or mdy"));
        }
        return date.replaceFirst(order == DateOrder.DMY ? "$4-$3-$1" : "$4-$1-$3");
    }

    /** Dots are used only with the day first. */
    private static Optional<DateOrder> evidence(String text) {
        Matcher date = YEAR_LAST.matcher(text);
        if (!date.lookingAt()) {
            return Optional.empty();
        }
        if (date.group(2).equals(".") || Integer.parseInt(date.group(1)) > 12) {
            return Optional.of(DateOrder.DMY);
        }
        return Integer.parseInt(date.group(3)) > 12 ? Optional.of(DateOrder.MDY) : Optional.empty();
    }
}
