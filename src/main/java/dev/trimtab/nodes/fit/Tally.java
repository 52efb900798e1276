package dev.trimtab.nodes.fit;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** How many of some pods each domain of a topology holds. */
final class Tally {
    private final Topology topology;
    private final Map<String, Integer> podsByDomain = new HashMap<>();

    /** At index n, the number of domains that hold n pods or more. It gives the lowest count without a scan. */
    private int[] domainsWithAtLeast = new int[4];

    private int lowest;

    Tally(Topology topology) {
        this.topology = topology;
    }

    Topology topology() {
        return topology;
    }

    boolean isEmpty() {
        return podsByDomain.isEmpty();
    }

    int in(String domain) {
        return podsByDomain.getOrDefault(domain, 0);
    }

    /** Whether the node's domain holds any. A node without the label is in no domain. */
    boolean anyNear(NodeInfo node) {
        String domain = node.label(topology.key());
        return domain != null && podsByDomain.containsKey(domain);
    }

    /** The count of the emptiest domain. */
    int lowest() {
        if (isEmpty() || podsByDomain.size() < topology.domains()) {
            return 0;
        }
        while (lowest > 0 && domainsWithAtLeast[lowest] < podsByDomain.size()) {
            lowest--;
        }
        while (domainsWithAtLeast[lowest + 1] == podsByDomain.size()) {
            lowest++;
        }
        return lowest;
    }

    /** The change is 1 or -1. */
    void count(Tenant tenant, int change) {
        String domain = topology.domainOf(tenant);
        if (domain == null) {
            return;
        }
        int before = in(domain);
        int after = before + change;
        if (after == 0) {
            podsByDomain.remove(domain);
        } else {
            podsByDomain.put(domain, after);
        }
        if (after + 1 >= domainsWithAtLeast.length) {
            domainsWithAtLeast = Arrays.copyOf(domainsWithAtLeast, 2 * domainsWithAtLeast.length);
        }
        domainsWithAtLeast[Math.max(before, after)] += change;
    }
}
