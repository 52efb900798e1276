package dev.trimtab.core.scheduling;

import org.jspecify.annotations.Nullable;

/** One rule, prepared for one pod. It reads the snapshot as it is at each call. */
@FunctionalInterface
interface Filter {
    /** Null if the node passes. */
    @Nullable
    FitError check(NodeInfo node);
}
