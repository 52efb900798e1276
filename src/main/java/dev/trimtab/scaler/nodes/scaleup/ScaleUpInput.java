package dev.trimtab.scaler.nodes.scaleup;

import dev.trimtab.core.coordination.ExpectedPods;
import dev.trimtab.core.coordination.ReplacementSizes;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.scheduling.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What one decision is made from. Nodes are given by name.
 *
 * @param notStarted nodes that count as upcoming. Copies of their group's template stand in for them in the snapshot
 * @param unready other nodes that are not ready, and so make poor templates
 * @param draining nodes on their way out, whose pods need room elsewhere
 * @param sizes those that pods will come back with after an eviction
 */
public record ScaleUpInput(
        ClusterView view,
        Storage storage,
        List<GroupAvailability> groups,
        Set<String> notStarted,
        Set<String> unready,
        Set<String> draining,
        ReplacementSizes sizes,
        List<ExpectedPods> expected,
        Priorities priorities,
        ScaleUpInput.FailedPlacements failedPlacements) {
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
}
