package dev.trimtab.scaler.vertical.updater;

import dev.trimtab.core.model.Container;

/** Reads the annotation in which the webhook kept a boosted container's resources. */
@FunctionalInterface
public interface BoostOriginals {
    /** The container as it was before its boost; as it is, if the text cannot be read. */
    Container restore(Container boosted, String annotation);
}
