package dev.trimtab.scaler.vertical.target;

import dev.trimtab.core.model.Selector;

/** What a VPA's {@code targetRef} comes to. */
public sealed interface Resolution {
    record Found(Selector selector) implements Resolution {}

    /** It does not exist, cannot be read or is not topmost, and so selects nothing. */
    record Unsupported(String problem) implements Resolution {}

    /** A custom owner has not been read yet. */
    record Pending() implements Resolution {}
}
