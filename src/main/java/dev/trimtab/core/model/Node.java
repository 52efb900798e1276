package dev.trimtab.core.model;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A node. Its conditions are by type and leave out heartbeats, so a heartbeat is no change. */
public record Node(
        String name,
        String uid,
        Instant created,
        @Nullable Instant deletion,
        Map<String, String> labels,
        Map<String, String> annotations,
        String providerId,
        boolean cordoned,
        List<Taint> taints,
        Resources capacity,
        Resources allocatable,
        Map<String, Condition> conditions) {

    public Ref ref() {
        return new Ref("v1", "Node", Key.clusterWide(name), uid);
    }

    public boolean has(String conditionType) {
        Condition condition = conditions.get(conditionType);
        return condition != null && condition.isTrue();
    }

    public Optional<Taint> taint(String key) {
        for (Taint taint : taints) {
            if (taint.key().equals(key)) {
                return Optional.of(taint);
            }
        }
        return Optional.empty();
    }
}
