package dev.trimtab.tools.input;

import dev.trimtab.tools.input.CsvOptions.DateOrder;
import java.time.LocalDate;
import java.time.Month;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the dates of one column. Whether 01/02/2025 is in January comes from the option or from the other rows. */
final class Dates {
    private static final String WEEKDAY = "(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?";
    private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})[-/.](\\d{1,2})[-/.](\\d{1,2})");
    private static final Pattern COMPACT = Pattern.compile("(\\d{4})(\\d{2})(\\d{2})");
    private static final Pattern YEAR_LAST =
            Pattern.compile("(\\d{1,2})([-/.]) ?(\\d{1,2})\\2 ?(\\d{4}|\\d{2})(?!\\d)");
    private static final Pattern DAY_NAME =
            Pattern.compile(WEEKDAY + "(\\d{1,2})\\.?[- /]([a-z]{3,9})[.,]?[- /](\\d{4}|\\d{2})");
    private static final Pattern NAME_DAY = Pattern.compile(WEEKDAY + "([a-z]{3,9})\\.? (\\d{1,2}),? (\\d{4})");

    private final Supplier<Optional<DateOrder>> lookAhead;
    private final boolean stated;
    private @Nullable DateOrder order;

    Dates(Sheet sheet, @Nullable DateOrder order) {
        this.order = order;
        stated = order != null;
        lookAhead = () -> sheet.lookAhead(sheet.timeColumn(), Long.MAX_VALUE, Dates::evidence);
    }

    Optional<LocalDate> parse(String text) {
        Matcher date = YEAR_FIRST.matcher(text);
        if (date.matches() || date.usePattern(COMPACT).matches()) {
            return of(date.group(1), Integer.parseInt(date.group(2)), date.group(3));
        }
        if (date.usePattern(YEAR_LAST).matches()) {
            boolean dayFirst =
                    order(text, date.group(4).length() == 2 && !date.group(2).equals(".")) == DateOrder.DMY;
            return of(date.group(4), Integer.parseInt(date.group(dayFirst ? 3 : 1)), date.group(dayFirst ? 1 : 3));
        }
        if (date.usePattern(DAY_NAME).matches()) {
            return month(date.group(2)).flatMap(month -> of(date.group(3), month, date.group(1)));
        }
        if (date.usePattern(NAME_DAY).matches()) {
            return month(date.group(1)).flatMap(month -> of(date.group(3), month, date.group(2)));
        }
        return Optional.empty();
    }

    private DateOrder order(String text, boolean yearInDoubt) {
        if (yearInDoubt && !stated) {
            throw new BadCell("has a two-digit year, which could be first or last; pass --date-order dmy or mdy");
        }
        if (order == null) {
            order = evidence(text)
                    .or(lookAhead)
                    .orElseThrow(() -> new BadCell(
                            "is ambiguous: the day or the month could be first; pass --date-order dmy or mdy"));
        }
        return order;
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

    private static Optional<Integer> month(String name) {
        String start = name.toUpperCase(Locale.ROOT);
        return Arrays.stream(Month.values())
                .filter(month -> month.name().startsWith(start))
                .map(Month::getValue)
                .findFirst();
    }

    private static Optional<LocalDate> of(String year, int month, String day) {
        int number = Integer.parseInt(year);
        int century = year.length() == 4 ? 0 : number < 70 ? 2000 : 1900;
        return Optional.of(LocalDate.of(century + number, month, Integer.parseInt(day)));
    }
}
