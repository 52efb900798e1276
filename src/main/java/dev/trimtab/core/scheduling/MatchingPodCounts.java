package dev.trimtab.core.scheduling;

import java.util.Arrays;

/** How many of some pods each domain of a topology holds. */
final class MatchingPodCounts {
    private final Topology topology;
    private final DomainCounts podsByDomain = new DomainCounts();

    /** At index n, the number of domains that hold n pods or more. It gives the lowest count without a scan. */
    private int[] domainsWithAtLeast = new int[4];

    private int lowest = 1;

    MatchingPodCounts(Topology topology) {
        this.topology = topology;
    }

    Topology topology() {
        return topology;
    }

    boolean isEmpty() {
        return domainsWithAtLeast[1] == 0;
    }

    /** The count in the node's domain; zero for a node that is in none. */
    int near(NodeInfo node) {
        int domain = topology.domainOf(node);
        return domain == Topology.NO_DOMAIN ? 0 : podsByDomain.get(domain);
    }

    /** The count of the emptiest domain. */
    int lowest() {
        int domains = topology.domains();
        if (isEmpty() || domainsWithAtLeast[1] < domains) {
            return 0;
        }
        while (domainsWithAtLeast[lowest] < domains) {
            lowest--;
        }
        while (domainsWithAtLeast[lowest + 1] == domains) {
            lowest++;
        }
        return lowest;
    }

    /** The change is 1 or -1. */
    void count(PlacedPod placed, int change) {
        int domain = topology.domainOf(placed);
        if (domain != Topology.NO_DOMAIN) {
            int after = podsByDomain.add(domain, change);
            if (after + 1 >= domainsWithAtLeast.length) {
                domainsWithAtLeast = Arrays.copyOf(domainsWithAtLeast, 2 * domainsWithAtLeast.length);
            }
            domainsWithAtLeast[Math.max(after - change, after)] += change;
        }
    }
}
