package dev.trimtab.core.scheduling;

import dev.trimtab.core.model.Placement;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The domains into which one label divides the nodes. They are numbered, and each node's is worked out once. */
final class Topology {
    static final int NO_DOMAIN = -1;

    /**
     * The nodes that count for a spread constraint.
     *
     * @param keys those of all the pod's constraints
     * @param placement the pod's node selection and tolerations, as far as the constraint honours them
     */
    record Scope(List<String> keys, Placement placement, boolean honorTaints) {
        boolean includes(NodeInfo node) {
            return missingKey(node) == null
                    && placement.selects(node.name(), node.node().labels())
                    && !(honorTaints && Taints.untolerated(placement, node.node()) != null);
        }

        @Nullable
        String missingKey(NodeInfo node) {
            for (String key : keys) {
                if (node.label(key) == null) {
                    return key;
                }
            }
            return null;
        }
    }

    private final String key;
    private final @Nullable Scope scope;
    private final Map<String, Integer> numbers = new HashMap<>();
    private final DomainCounts nodesByDomain = new DomainCounts();
    private int[] domainByNode = new int[0];
    private int domains;

    /** With no scope it serves affinity, for which every node and every pod counts. */
    Topology(String key, @Nullable Scope scope) {
        this.key = key;
        this.scope = scope;
    }

    String key() {
        return key;
    }

    int domains() {
        return domains;
    }

    int domainOf(NodeInfo node) {
        return domainByNode[node.position()];
    }

    int domainOf(PlacedPod placed) {
        return scope != null && placed.terminating() ? NO_DOMAIN : domainOf(placed.node());
    }

    void add(NodeInfo node) {
        String value = scope == null || scope.includes(node) ? node.label(key) : null;
        int domain = value == null ? NO_DOMAIN : numbers.computeIfAbsent(value, _ -> numbers.size());
        if (node.position() >= domainByNode.length) {
            domainByNode = Arrays.copyOf(domainByNode, 2 * node.position() + 1);
        }
        domainByNode[node.position()] = domain;
        if (domain != NO_DOMAIN && nodesByDomain.add(domain, 1) == 1) {
            domains++;
        }
    }

    void remove(NodeInfo node) {
        int domain = domainOf(node);
        if (domain != NO_DOMAIN && nodesByDomain.add(domain, -1) == 0) {
            domains--;
        }
    }
}
