package dev.trimtab.scaler.nodes;

import dev.trimtab.core.model.Ref;
import dev.trimtab.scaler.nodes.group.ScaleUpOrder;
import dev.trimtab.scaler.nodes.health.Backoff;
import dev.trimtab.scaler.nodes.health.GroupState;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Remembers which pods each group was ordered for. A group that then failed is their last resort, also once its
 * back-off has ended; otherwise two failing groups could take turns for ever, and a working third never be asked.
 */
final class Fallbacks {
    private final Map<String, Map<Ref, Instant>> orderedFor = new HashMap<>();

    void ordered(ScaleUpOrder order, Instant now) {
        Map<Ref, Instant> pods = orderedFor.computeIfAbsent(order.group().id(), _ -> new HashMap<>());
        order.decisions().forEach(decision -> pods.putIfAbsent(decision.subject(), now));
    }

    /** Keeps the pods, and the sources of expected pods, that still need room. */
    void retain(Stream<Ref> waiting) {
        if (!orderedFor.isEmpty()) {
            Set<Ref> refs = waiting.collect(Collectors.toSet());
            orderedFor.values().forEach(pods -> pods.keySet().retainAll(refs));
            orderedFor.values().removeIf(Map::isEmpty);
        }
    }

    /** When the group last failed, if a pod that it failed still waits. */
    @Nullable
    Instant failedLately(GroupState group) {
        Backoff.Rest failure = group.lastFailure();
        return failure != null
                        && orderedFor.getOrDefault(group.id(), Map.of()).values().stream()
                                .anyMatch(ordered -> !ordered.isAfter(failure.failed()))
                ? failure.failed()
                : null;
    }
}
