package dev.trimtab.nodes.fit;

import dev.trimtab.model.Placement;
import org.jspecify.annotations.Nullable;

/** The node must match {@code nodeSelector} and one of the required terms. */
record NodeAffinity(Placement placement) implements Filter {
    private static final Misfit MISMATCH = new Misfit(Rule.NODE_AFFINITY, "");

    @Override
    public @Nullable Misfit check(NodeInfo node) {
        return placement.selects(node.name(), node.node().labels()) ? null : MISMATCH;
    }
}
