package dev.trimtab.resizer;

import dev.trimtab.model.Quantity;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One request or limit that is not as it should be. The detail is a clause for a message. */
record Finding(Fault fault, String detail) {
    /** The most urgent first. */
    enum Fault {
        /** A managed entry is absent, or an unmanaged one is present. */
        PRESENCE,
        TOO_SMALL,
        TOO_LARGE
    }

    /** The entry is named as in {@code cpu limit}. Both ends are allowed. */
    static Optional<Finding> outside(
            String entry, @Nullable Quantity actual, Predicate<Quantity> tooSmall, Predicate<Quantity> tooLarge) {
        if (actual == null) {
            return Optional.of(new Finding(Fault.PRESENCE, "it has no " + entry));
        }
        if (tooSmall.test(Size.stored(actual))) {
            return Optional.of(new Finding(Fault.TOO_SMALL, "its " + entry + " of " + actual + " is too small"));
        }
        return tooLarge.test(Size.stored(actual))
                ? Optional.of(new Finding(Fault.TOO_LARGE, "its " + entry + " of " + actual + " is too large"))
                : Optional.empty();
    }
}
