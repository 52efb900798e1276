package dev.trimtab.vertical.target;

import dev.trimtab.model.Ref;
import dev.trimtab.model.Selector;
import org.jspecify.annotations.Nullable;

/** What has been read of an owner whose kind is not built in. */
public sealed interface CustomOwner {
    /** It has {@code /scale}. The selector is null if the scale gives none. */
    record Scalable(
            @Nullable Selector selector,
            int replicas,
            @Nullable Ref owner) implements CustomOwner {}

    record NotScalable() implements CustomOwner {}

    record Unreadable(String problem) implements CustomOwner {}
}
