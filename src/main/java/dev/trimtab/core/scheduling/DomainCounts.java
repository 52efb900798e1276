package dev.trimtab.core.scheduling;

/** A sparse map from domain numbers to counts. Every move of a pod and most checks use it, so nothing is boxed. */
final class DomainCounts {
    /** Pairs of a domain plus one and its count, by open addressing. A domain whose count returns to zero keeps its pair. */
    private int[] pairs = new int[8];

    private int used;

    int get(int domain) {
        return pairs[slot(domain) + 1];
    }

    /** Returns the new count. */
    int add(int domain, int change) {
        int slot = slot(domain);
        int count = pairs[slot + 1] + change;
        pairs[slot + 1] = count;
        if (pairs[slot] == 0) {
            pairs[slot] = domain + 1;
            if (++used * 3 > pairs.length) {
                grow();
            }
        }
        return count;
    }

    private int slot(int domain) {
        int mask = pairs.length - 2;
        int slot = ((domain * 0x9E3779B9) >>> 12) & mask;
        while (pairs[slot] != 0 && pairs[slot] != domain + 1) {
            slot = (slot + 2) & mask;
        }
        return slot;
    }

    private void grow() {
        int[] old = pairs;
        pairs = new int[4 * old.length];
        used = 0;
        for (int slot = 0; slot < old.length; slot += 2) {
            if (old[slot + 1] != 0) {
                add(old[slot] - 1, old[slot + 1]);
            }
        }
    }
}
