package dev.trimtab.core.scheduling;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Next fit: a search resumes where the last one ended, so full nodes are passed once and not for every pod. It runs
 * from the last node to the first, because scale-down empties them from the first, and would otherwise move pods twice.
 */
final class NextFit {
    /** A node that refused only this pod's topology still has room for others, and is kept in reach for so many steps. */
    private static final int REACH = 48;

    private final List<NodeInfo> nodes;
    private int start = -1;

    NextFit(List<NodeInfo> nodes) {
        this.nodes = nodes;
    }

    @Nullable
    NodeInfo find(PodFit fit, Predicate<NodeInfo> allowed) {
        int size = nodes.size();
        int from = start < 0 || start >= size ? size - 1 : start;
        int firstWithRoom = size;
        for (int step = 0; step < size; step++) {
            NodeInfo node = nodes.get(step <= from ? from - step : from - step + size);
            if (!node.present()) {
                continue;
            }
            FitError fitError = fit.on(node);
            if (fitError == null && allowed.test(node)) {
                start = Math.floorMod(from - Math.clamp(firstWithRoom, step - REACH, step), size);
                return node;
            }
            if (fitError != null
                    && (fitError.rule() == FilterName.SPREAD || fitError.rule() == FilterName.ANTI_AFFINITY)) {
                firstWithRoom = Math.min(firstWithRoom, step);
            }
        }
        return null;
    }
}
