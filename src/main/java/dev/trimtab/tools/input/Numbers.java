package dev.trimtab.tools.input;

import dev.trimtab.tools.input.CsvOptions.DecimalMark;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the numbers of one column. Whether 1,234 is over a thousand comes from the option or from the other rows. */
final class Numbers {
    private static final int MAX_LENGTH = 80;
    private static final long LOOK_AHEAD_LINES = 100_000;
    private static final Set<String> MISSING =
            Set.of("", "null", "undefined", "none", "nil", "na", "n/a", "#n/a", "-", "no data");
    private static final Pattern NUMBER = Pattern.compile(
            "([-+−]?)([.,]?\\d(?:[\\d.,]|[\\h'’](?=\\d{3}))*)([eE][-+]?\\d{1,3})?\\h*([\\p{L}%°/][\\p{L}%°/\\h]*)?");
    private static final Pattern EITHER = Pattern.compile("[1-9]\\d{0,2}[.,]\\d{3}");
    private static final Pattern WITH_POINT =
            Pattern.compile("(?:\\d*|[1-9]\\d{0,2}(?:,\\d{2,3})*,\\d{3})(?:\\.\\d*)?");
    private static final Pattern WITH_COMMA = Pattern.compile("(?:\\d*|[1-9]\\d{0,2}(?:\\.\\d{3})+)(?:,\\d*)?");

    private final Supplier<Optional<DecimalMark>> lookAhead;
    private final Set<String> allowedUnits;
    private final BigDecimal ofBareNumber;
    private @Nullable DecimalMark mark;
    private @Nullable String unit;

    /** @param allowedUnits if empty, any unit will do as long as every row has the same
     * @param ofBareNumber multiplies a number that has no suffix
     */
    Numbers(Sheet sheet, int column, CsvOptions options, Set<String> allowedUnits, BigDecimal ofBareNumber) {
        this.ofBareNumber = ofBareNumber;
        this.allowedUnits = allowedUnits;
        mark = options.decimalMark();
        lookAhead = () -> sheet.lookAhead(column, LOOK_AHEAD_LINES, Numbers::evidence);
    }

    /** Empty where the cell says that nothing was measured. */
    Optional<BigDecimal> parse(String text) {
        if (isPlain(text)) {
            check(Unit.NONE);
            return Optional.of(new BigDecimal(text).multiply(ofBareNumber));
        }
        if (MISSING.contains(text.toLowerCase(Locale.ROOT))) {
            return Optional.empty();
        }
        Matcher number = NUMBER.matcher(text);
        if (text.length() > MAX_LENGTH || !number.matches()) {
            throw new BadCell("is not a number");
        }
        Unit suffix = number.group(4) == null
                ? Unit.NONE
                : Unit.of(number.group(4).replaceAll("\\h+", " ").strip());
        check(suffix);
        String sign = number.group(1).replace('−', '-');
        return Optional.of(new BigDecimal(sign + withPoint(digits(number)) + Objects.toString(number.group(3), ""))
                .multiply(number.group(4) == null ? ofBareNumber : suffix.factor()));
    }

    /** Digits alone, or with one point once that is known to be the decimal mark. */
    private boolean isPlain(String text) {
        int points = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '.' ? mark != DecimalMark.POINT || ++points > 1 : c < '0' || c > '9') {
                return false;
            }
        }
        return text.length() > points && text.length() <= MAX_LENGTH;
    }

    private void check(Unit suffix) {
        if (!allowedUnits.isEmpty()) {
            if (!allowedUnits.contains(suffix.base())) {
                throw new BadCell("is not a number in this column's unit");
            }
        } else if (unit == null) {
            unit = suffix.base();
        } else if (!unit.equals(suffix.base())) {
            throw new BadCell(
                    unit.isEmpty()
                            ? "is not a number without a unit, as the rows above are"
                            : "is not in " + Row.quote(unit) + ", as the rows above are");
        }
    }

    private String withPoint(String digits) {
        if (digits.indexOf('.') < 0 && digits.indexOf(',') < 0) {
            return digits;
        }
        if (mark == null
                && (WITH_POINT.matcher(digits).matches()
                        || WITH_COMMA.matcher(digits).matches())) {
            mark = evidence(digits).or(lookAhead).orElse(digits.contains(",") ? null : DecimalMark.POINT);
            if (mark == null) {
                throw new BadCell(
                        "is ambiguous: the comma could mark decimals or thousands; pass --decimal-mark comma or point");
            }
        }
        if (mark == DecimalMark.COMMA && WITH_COMMA.matcher(digits).matches()) {
            return digits.replace(".", "").replace(',', '.');
        }
        if (mark == DecimalMark.POINT && WITH_POINT.matcher(digits).matches()) {
            return digits.replace(",", "");
        }
        throw new BadCell(
                mark == null
                        ? "is not a number"
                        : "is not a number with a decimal " + mark.name().toLowerCase(Locale.ROOT)
                                + ", which this column has");
    }

    private static Optional<DecimalMark> evidence(String text) {
        Matcher number = NUMBER.matcher(text);
        if (text.length() > MAX_LENGTH
                || !number.matches()
                || EITHER.matcher(number.group(2)).matches()) {
            return Optional.empty();
        }
        boolean point = WITH_POINT.matcher(digits(number)).matches();
        boolean comma = WITH_COMMA.matcher(digits(number)).matches();
        return point == comma ? Optional.empty() : Optional.of(point ? DecimalMark.POINT : DecimalMark.COMMA);
    }

    /** Without the spaces and apostrophes that group thousands. */
    private static String digits(Matcher number) {
        return number.group(2).replaceAll("[^\\d.,]", "");
    }
}
