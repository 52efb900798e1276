package dev.trimtab.nodes.provider.xelon;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The changes to one pool that no read has confirmed yet, each with the time at which we stop expecting it.
 *
 * @param known the nodes that cannot confirm an addition, because they have been counted already
 * @param additions in the order of sending
 * @param deletions by node identifier
 */
record Orders(Set<String> known, List<Instant> additions, Map<String, Instant> deletions) {
    static final Orders NONE = new Orders(Set.of(), List.of(), Map.of());

    Orders {
        known = Set.copyOf(known);
        additions = List.copyOf(additions);
        deletions = Map.copyOf(deletions);
    }

    boolean isEmpty() {
        return additions.isEmpty() && deletions.isEmpty();
    }

    /** Whether these differ in more than their deadlines. */
    boolean differFrom(Orders other) {
        return additions.size() != other.additions.size() || !deletions.keySet().equals(other.deletions.keySet());
    }

    /**
     * Settles what a read shows. Only a read can end an order, so none is given up while Xelon cannot be reached.
     *
     * @param asked when the read was sent
     */
    Orders after(Pool pool, Instant asked) {
        Set<String> ids = pool.ids();
        List<Instant> open = additions.stream()
                .skip(Sets.difference(ids, known).size())
                .filter(asked::isBefore)
                .toList();
        return new Orders(
                open.isEmpty() ? ids : Sets.union(known, ids),
                open,
                Maps.filterEntries(
                        deletions, entry -> ids.contains(entry.getKey()) && asked.isBefore(entry.getValue())));
    }

    Orders adding(int count, Instant until) {
        return new Orders(
                known,
                Stream.concat(additions.stream(), Collections.nCopies(count, until).stream())
                        .toList(),
                deletions);
    }

    Orders withoutNewest(int count) {
        return new Orders(known, additions.subList(0, Math.max(0, additions.size() - count)), deletions);
    }

    Orders withoutOldest(int count) {
        return new Orders(known, additions.stream().skip(count).toList(), deletions);
    }

    /** Without a time, the deletion is forgotten. */
    Orders deleting(String id, @Nullable Instant until) {
        Map<String, Instant> all = new HashMap<>(deletions);
        all.compute(id, (_, _) -> until);
        return new Orders(known, additions, all);
    }
}
