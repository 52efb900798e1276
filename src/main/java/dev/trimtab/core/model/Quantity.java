package dev.trimtab.core.model;

import com.google.common.base.CharMatcher;
import com.google.common.math.LongMath;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A Kubernetes quantity, exact to a nano-unit. Two spellings of one value are equal. */
public final class Quantity implements Comparable<Quantity> {
    /** The family of suffixes in which a quantity prints. */
    public enum Notation {
        DECIMAL,
        BINARY,
        EXPONENT
    }

    private static final BigDecimal LARGEST = BigDecimal.valueOf(Long.MAX_VALUE);
    private static final BigDecimal SMALLEST = BigDecimal.valueOf(Long.MIN_VALUE);

    public static final Quantity ZERO = of(0, Notation.DECIMAL);

    private static final CharMatcher NUMBER = CharMatcher.anyOf("0123456789.+-").precomputed();
    private static final Pattern EXPONENT = Pattern.compile("[eE][+-]?\\d{1,2}");
    private static final int LONGEST_NUMBER = 80;
    private static final List<String> DECIMAL_SUFFIXES = List.of("n", "u", "m", "", "k", "M", "G", "T", "P", "E");
    private static final List<String> BINARY_SUFFIXES = List.of("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei");
    private static final int NANO_DIGITS = 9;

    /** No sum of two amounts within so many thousandths overflows. It is above 4Pi. */
    private static final long MOST_MILLI = Long.MAX_VALUE / 2;

    /** Larger amounts count as this one, so that each can be written out and read again. */
    private static final BigDecimal CEILING = BigDecimal.ONE.scaleByPowerOfTen(60);

    private static final int LONGEST_READABLE = 4;
    private static final BigDecimal MEBIBYTE = BigDecimal.valueOf(1 << 20);

    /** Null for whole thousandths up to {@link #MOST_MILLI}, which nearly all amounts are. Those are worked with as longs. */
    private final @Nullable BigDecimal unusual;

    private final Notation notation;
    private final long milli;

    private Quantity(@Nullable BigDecimal unusual, long milli, Notation notation) {
        this.unusual = unusual;
        this.notation = notation;
        this.milli = milli;
    }

    /** Throws {@link IllegalArgumentException} for anything else, also for an exponent of over two digits. */
    public static Quantity parse(String text) {
        String whole = text.strip();
        String suffix = NUMBER.trimLeadingFrom(whole);
        int digits = whole.length() - suffix.length();
        if (digits > LONGEST_NUMBER) {
            throw malformed(text);
        }
        BigDecimal number;
        try {
            number = new BigDecimal(whole.substring(0, digits));
        } catch (NumberFormatException _) {
            throw malformed(text);
        }
        if (DECIMAL_SUFFIXES.contains(suffix)) {
            return of(number.scaleByPowerOfTen(3 * DECIMAL_SUFFIXES.indexOf(suffix) - NANO_DIGITS), Notation.DECIMAL);
        }
        if (BINARY_SUFFIXES.contains(suffix)) {
            return of(
                    number.multiply(BigDecimal.valueOf(1L << (10 * BINARY_SUFFIXES.indexOf(suffix)))), Notation.BINARY);
        }
        if (EXPONENT.matcher(suffix).matches()) {
            return of(number.scaleByPowerOfTen(Integer.parseInt(suffix.substring(1))), Notation.EXPONENT);
        }
        throw malformed(text);
    }

    public static Quantity of(BigDecimal exact, Notation notation) {
        BigDecimal value =
                exact.precision() - exact.scale() > 60 ? CEILING.multiply(BigDecimal.valueOf(exact.signum())) : exact;
        value = value.scale() > NANO_DIGITS ? value.setScale(NANO_DIGITS, RoundingMode.UP) : value;
        long milli = roundedUp(value.movePointRight(3));
        boolean usual = isUsual(milli) && BigDecimal.valueOf(milli, 3).compareTo(value) == 0;
        return new Quantity(usual ? null : value, milli, notation);
    }

    public static Quantity of(long units, Notation notation) {
        long milli = LongMath.saturatedMultiply(units, 1000);
        return new Quantity(isUsual(milli) ? null : BigDecimal.valueOf(units), milli, notation);
    }

    public static Quantity ofMilli(long milli, Notation notation) {
        return new Quantity(isUsual(milli) ? null : BigDecimal.valueOf(milli, 3), milli, notation);
    }

    public static Quantity millicores(long millicores) {
        return ofMilli(millicores, Notation.DECIMAL);
    }

    public static Quantity bytes(long bytes) {
        return of(bytes, Notation.BINARY);
    }

    public BigDecimal value() {
        return exact().stripTrailingZeros();
    }

    public Notation notation() {
        return notation;
    }

    /** Thousandths, rounded up; saturates at the ends of {@code long}. */
    public long milli() {
        return milli;
    }

    /** Whole units, rounded up; saturates at the ends of {@code long}. */
    public long units() {
        return unusual != null ? roundedUp(unusual) : signum() * Math.ceilDiv(Math.abs(milli), 1000);
    }

    public Quantity roundedUpToMebibytes() {
        return of(exact().divide(MEBIBYTE, 0, RoundingMode.UP).multiply(MEBIBYTE), Notation.BINARY);
    }

    /** An amount of bytes for a message: as it is spelled if that is short, and else in whole mebibytes. */
    public String readableBytes() {
        String spelled = toString();
        return CharMatcher.inRange('0', '9').countIn(spelled) <= LONGEST_READABLE || exact().compareTo(MEBIBYTE) < 0
                ? spelled
                : roundedUpToMebibytes().toString();
    }

    public int signum() {
        return Long.signum(milli);
    }

    /** The sum keeps this notation, unless this is zero. */
    public Quantity plus(Quantity other) {
        if (signum() == 0) {
            return other;
        }
        return bothUsual(other) ? ofMilli(milli + other.milli, notation) : of(exact().add(other.exact()), notation);
    }

    public Quantity minus(Quantity other) {
        return bothUsual(other)
                ? ofMilli(milli - other.milli, notation)
                : of(exact().subtract(other.exact()), notation);
    }

    public Quantity times(long factor) {
        return of(exact().multiply(BigDecimal.valueOf(factor)), notation);
    }

    public Quantity max(Quantity other) {
        return compareTo(other) >= 0 ? this : other;
    }

    public Quantity min(Quantity other) {
        return compareTo(other) <= 0 ? this : other;
    }

    @Override
    public int compareTo(Quantity other) {
        return bothUsual(other) ? Long.compare(milli, other.milli) : exact().compareTo(other.exact());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Quantity quantity && compareTo(quantity) == 0;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(milli);
    }

    /** The API server's canonical form: the largest suffix of the notation that leaves an integer. */
    @Override
    public String toString() {
        if (signum() == 0) {
            return "0";
        }
        if (unusual == null && notation != Notation.EXPONENT) {
            return spelledAsLong();
        }
        BigDecimal value = value();
        if (notation == Notation.BINARY && value.scale() <= 0 && value.abs().compareTo(BigDecimal.valueOf(1024)) >= 0) {
            BigInteger whole = value.toBigIntegerExact();
            int power = Math.min(whole.getLowestSetBit() / 10, BINARY_SUFFIXES.size() - 1);
            return whole.shiftRight(10 * power) + BINARY_SUFFIXES.get(power);
        }
        int exponent = Math.min(Math.floorDiv(-value.scale(), 3) * 3, 18);
        String digits = value.scaleByPowerOfTen(-exponent).toBigIntegerExact().toString();
        if (notation == Notation.EXPONENT) {
            return exponent == 0 ? digits : digits + "e" + exponent;
        }
        return digits + DECIMAL_SUFFIXES.get((exponent + NANO_DIGITS) / 3);
    }

    private String spelledAsLong() {
        if (notation == Notation.BINARY && milli % 1000 == 0 && Math.abs(milli / 1000) >= 1024) {
            int power = Long.numberOfTrailingZeros(milli / 1000) / 10;
            return ((milli / 1000) >> (10 * power)) + BINARY_SUFFIXES.get(power);
        }
        long digits = milli;
        int suffix = DECIMAL_SUFFIXES.indexOf("m");
        for (; digits % 1000 == 0; suffix++) {
            digits /= 1000;
        }
        return digits + DECIMAL_SUFFIXES.get(suffix);
    }

    private BigDecimal exact() {
        return unusual == null ? BigDecimal.valueOf(milli, 3) : unusual;
    }

    private boolean bothUsual(Quantity other) {
        return unusual == null && other.unusual == null;
    }

    private static boolean isUsual(long milli) {
        return milli >= -MOST_MILLI && milli <= MOST_MILLI;
    }

    private static IllegalArgumentException malformed(String text) {
        return new IllegalArgumentException("'" + text + "' is not a quantity such as 250m, 2 or 512Mi");
    }

    private static long roundedUp(BigDecimal number) {
        BigDecimal whole = number.setScale(0, RoundingMode.UP);
        return (whole.precision() <= 18 ? whole : whole.min(LARGEST).max(SMALLEST)).longValue();
    }
}
