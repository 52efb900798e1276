package dev.trimtab.cli.flags;

import dev.trimtab.model.BadInput;
import dev.trimtab.model.Durations;
import java.math.BigDecimal;
import java.time.Duration;

/** Range checks whose message names the flag. */
public final class Checks {
    private Checks() {}

    public static Duration atLeast(String flag, Duration value, Duration least) {
        if (value.compareTo(least) < 0) {
            throw new BadInput(flag + " must be at least " + Durations.format(least));
        }
        return value;
    }

    public static int atLeast(String flag, int value, int least) {
        if (value < least) {
            throw new BadInput(flag + " must be at least " + least + ", not " + value);
        }
        return value;
    }

    /** Both ends are allowed. NaN is not. */
    public static double between(String flag, double value, double least, double most) {
        if (value >= least && value <= most) {
            return value;
        }
        throw new BadInput(flag + " must be between " + plain(least) + " and " + plain(most) + ", not " + plain(value));
    }

    private static String plain(double value) {
        return Double.isFinite(value)
                ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
                : Double.toString(value);
    }
}
