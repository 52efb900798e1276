package dev.trimtab.nodes.fit;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.trimtab.model.Placement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The domains into which one label divides the nodes. */
final class Topology {
    /**
     * The nodes that count for a spread constraint.
     *
     * @param keys those of all the pod's constraints
     * @param placement the pod's node selection and tolerations, as far as the constraint honours them
     */
    record Scope(List<String> keys, Placement placement, boolean honorTaints) {
        boolean includes(NodeInfo node) {
            for (String key : keys) {
                if (node.label(key) == null) {
                    return false;
                }
            }
            return placement.selects(node.name(), node.node().labels())
                    && !(honorTaints && Taints.untolerated(placement, node.node()) != null);
        }
    }

    private final String key;
    private final @Nullable Scope scope;
    private final Multiset<String> nodesByDomain = HashMultiset.create();

    /** With no scope it serves affinity, for which every node and every pod counts. */
    Topology(String key, @Nullable Scope scope) {
        this.key = key;
        this.scope = scope;
    }

    String key() {
        return key;
    }

    int domains() {
        return nodesByDomain.elementSet().size();
    }

    /** Null if the pod does not count. */
    @Nullable
    String domainOf(Tenant tenant) {
        return scope != null && tenant.pod().terminating() ? null : domainOf(tenant.node());
    }

    void count(NodeInfo node, int change) {
        String domain = domainOf(node);
        if (domain != null) {
            nodesByDomain.setCount(domain, nodesByDomain.count(domain) + change);
        }
    }

    private @Nullable String domainOf(NodeInfo node) {
        return scope == null || scope.includes(node) ? node.label(key) : null;
    }
}
