package dev.trimtab.platform.cluster;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.model.Key;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One object's change in the view. It was added if there is no before, and deleted if there is no after. */
public record Change<T>(
        Key key, @Nullable T before, @Nullable T after) {
    /** Whether the object has come or gone, or this part of it is another now. */
    public boolean alters(Function<T, ?> part) {
        return before == null || after == null || !Objects.equals(part.apply(before), part.apply(after));
    }

    public boolean addsOrRemoves() {
        return before == null || after == null;
    }

    /** The object before and after, where it existed. */
    public Stream<T> versions() {
        return Stream.concat(Stream.ofNullable(before), Stream.ofNullable(after));
    }

    /** The object as last seen. */
    public T latest() {
        return requireNonNull(after == null ? before : after);
    }
}
