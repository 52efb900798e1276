package dev.trimtab.scaler.nodes.scaleup;

import dev.trimtab.core.model.Pod;
import java.util.Map;
import java.util.Optional;

/** What nodes that were bought in vain have shown, beyond the scheduler's rules as we know them. */
public interface FailedPlacements {
    FailedPlacements NONE = new FailedPlacements() {
        @Override
        public Map<String, String> refusals(Pod pod) {
            return Map.of();
        }

        @Override
        public Optional<String> onTrial(Pod pod) {
            return Optional.empty();
        }
    };

    /** By group, why its nodes do not take pods like this one. */
    Map<String, String> refusals(Pod pod);

    /** A node that has just come for this pod and has not taken it yet. Until that is settled, it buys no other. */
    Optional<String> onTrial(Pod pod);
}
