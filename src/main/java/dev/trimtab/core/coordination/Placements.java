package dev.trimtab.core.coordination;

import dev.trimtab.core.model.Pod;
import java.time.Instant;
import java.util.List;

/** The scheduler's rules, for the vertical scaler, so that no pod is evicted whose replacement would find no node. */
@FunctionalInterface
public interface Placements {
    /**
     * Where a replacement would go once the pod that it replaces has left.
     *
     * @param promised other replacements that are on their way, each on the node that was found for it
     */
    Place find(Pod leaving, Pod replacement, List<Pod> promised, Instant now);

    sealed interface Place {
        record On(String node) implements Place {}

        record Nowhere(String why) implements Place {}
    }
}
