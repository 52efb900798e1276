package dev.trimtab.cluster;

import static java.util.Objects.requireNonNull;

import dev.trimtab.model.Key;
import org.jspecify.annotations.Nullable;

/** One object's change in the view. It was added if there is no before, and deleted if there is no after. */
public record Change<T>(
        Key key, @Nullable T before, @Nullable T after) {
    /** The object as last seen. */
    public T latest() {
        return requireNonNull(after == null ? before : after);
    }
}
