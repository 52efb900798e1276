package dev.trimtab.cli.flags;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Durations;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Checks of flags' values. Those that throw name the flag. */
public final class FlagChecks {
    private FlagChecks() {}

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

    public static String namespace(String flag, String name) {
        if (!name.matches("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")) {
            throw new BadInput(flag + ": '" + name + "' is not a namespace's name");
        }
        return name;
    }

    public static String objectName(String flag, String name) {
        if (!isObjectName(name)) {
            throw new BadInput(flag + (name.isEmpty() ? " must be set" : ": '" + name + "' is not a valid name"));
        }
        return name;
    }

    /** Whether writing to the one would overwrite the other, also through a link. False if either is absent. */
    public static boolean sameFile(Path output, Path input) {
        try {
            return Files.exists(output) && Files.isSameFile(output, input);
        } catch (IOException _) {
            return false;
        }
    }

    static boolean isObjectName(String name) {
        return name.matches("[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?");
    }

    private static String plain(double value) {
        return Double.isFinite(value)
                ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
                : Double.toString(value);
    }

    /** Before work that may take minutes. */
    public static void writable(String flag, Path file) {
        Path whole = file.toAbsolutePath().normalize();
        if (Files.isDirectory(whole) || !Files.isDirectory(requireNonNull(whole.getParent()))) {
            throw new BadInput(flag + ": " + file + " is not a file in a folder that exists");
        }
    }
}
