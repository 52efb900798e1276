package dev.trimtab.scaler.nodes.scaleup;

import dev.trimtab.core.scheduling.FitError;
import dev.trimtab.core.scheduling.NodeInfo;
import dev.trimtab.core.scheduling.PodFit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * First fit for the pods of one class, over a list of nodes that only grows and only fills. A node that has refused
 * for good is never asked again.
 */
final class FirstFit {
    private final PodFit fit;
    private final List<NodeInfo> nodes;
    private final Deque<NodeInfo> worthRetrying = new ArrayDeque<>(0);
    private int cursor;

    FirstFit(PodFit fit, List<NodeInfo> nodes) {
        this.fit = fit;
        this.nodes = nodes;
    }

    @Nullable
    NodeInfo next() {
        int earlier = worthRetrying.size();
        for (; cursor < nodes.size(); cursor++) {
            NodeInfo node = nodes.get(cursor);
            if (accepts(node)) {
                return node;
            }
        }
        for (; earlier > 0; earlier--) {
            NodeInfo node = worthRetrying.removeFirst();
            if (accepts(node)) {
                worthRetrying.addFirst(node);
                return node;
            }
        }
        return null;
    }

    private boolean accepts(NodeInfo node) {
        FitError fitError = fit.on(node);
        if (fitError != null && fitError.rule().liftedByGrowth()) {
            worthRetrying.addLast(node);
        }
        return fitError == null;
    }
}
