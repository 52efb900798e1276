package dev.trimtab.scaler.nodes.provider.xelon;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The changes to one pool that no read has confirmed yet, each with the time at which we stop expecting it.
 *
 * @param known the nodes that cannot confirm an addition, because they have been counted already
 * @param additions in the order of sending
 * @param deletions by node identifier
 */
record UnconfirmedChanges(Set<String> known, List<Instant> additions, Map<String, Instant> deletions) {
    static final UnconfirmedChanges NONE = new UnconfirmedChanges(Set.of(), List.of(), Map.of());

    UnconfirmedChanges {
        known = Set.copyOf(known);
        additions = List.copyOf(additions);
        deletions = Map.copyOf(deletions);
    }

    boolean isEmpty() {
        return additions.isEmpty() && deletions.isEmpty();
    }

    /**
     * Settles what a read shows. Only a read can end an order, so none is given up while Xelon cannot be reached.
     *
     * @param asked when the read was sent
     */
    UnconfirmedChanges after(XelonPool pool, Instant asked) {
        Set<String> ids = pool.ids();
        List<Instant> open = additions.stream()
                .skip(Sets.difference(ids, known).size())
                .filter(asked::isBefore)
                .toList();
        return new UnconfirmedChanges(
                open.isEmpty() ? ids : Sets.union(known, ids),
                open,
                Maps.filterEntries(
                        deletions, entry -> ids.contains(entry.getKey()) && asked.isBefore(entry.getValue())));
    }

    UnconfirmedChanges adding(Instant until) {
        return new UnconfirmedChanges(
                known, Stream.concat(additions.stream(), Stream.of(until)).toList(), deletions);
    }

    UnconfirmedChanges withoutOldest(int count) {
        return new UnconfirmedChanges(known, additions.stream().skip(count).toList(), deletions);
    }

    UnconfirmedChanges deleting(String id, Instant until) {
        Map<String, Instant> all = new HashMap<>(deletions);
        all.put(id, until);
        return new UnconfirmedChanges(known, additions, all);
    }
}
