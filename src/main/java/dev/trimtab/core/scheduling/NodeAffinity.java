package dev.trimtab.core.scheduling;

import dev.trimtab.core.model.Placement;
import org.jspecify.annotations.Nullable;

/** The node must match {@code nodeSelector} and one of the required terms. */
record NodeAffinity(Placement placement) implements Filter {
    private static final FitError MISMATCH = new FitError(FilterName.NODE_AFFINITY, "");

    @Override
    public @Nullable FitError check(NodeInfo node) {
        return placement.selects(node.name(), node.node().labels()) ? null : MISMATCH;
    }
}
