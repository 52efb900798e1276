package dev.trimtab.scaler.vertical.target;

import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Selector;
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
