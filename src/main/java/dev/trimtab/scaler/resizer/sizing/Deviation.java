package dev.trimtab.scaler.resizer.sizing;

import dev.trimtab.core.model.Quantity;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One request or limit that is not as it should be. The detail is a clause for a message. */
public record Deviation(Fault fault, String detail) {
    /** The most urgent first. */
    public enum Fault {
        /** A managed entry is absent, or an unmanaged one is present. */
        PRESENCE,
        TOO_SMALL,
        TOO_LARGE
    }

    /** The entry is named as in {@code cpu limit}. Both ends are allowed. */
    static Optional<Deviation> outside(
            String entry, @Nullable Quantity actual, Predicate<Quantity> tooSmall, Predicate<Quantity> tooLarge) {
        if (actual == null) {
            return Optional.of(new Deviation(Fault.PRESENCE, "it has no " + entry));
        }
        if (tooSmall.test(Size.stored(actual))) {
            return Optional.of(new Deviation(Fault.TOO_SMALL, "its " + entry + " of " + actual + " is too small"));
        }
        return tooLarge.test(Size.stored(actual))
                ? Optional.of(new Deviation(Fault.TOO_LARGE, "its " + entry + " of " + actual + " is too large"))
                : Optional.empty();
    }
}
