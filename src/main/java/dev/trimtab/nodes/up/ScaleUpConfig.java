package dev.trimtab.nodes.up;

import dev.trimtab.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * The flags of scale-up.
 *
 * @param allowedSchedulers empty for all
 * @param ignoredTaints the keys of {@code --startup-taint}, {@code --ignore-taint} and {@code --status-taint}
 */
public record ScaleUpConfig(
        List<Expander> expanders,
        Balancing balancing,
        ClusterLimits limits,
        int maxNodesPerScaleUp,
        boolean enforceMinSize,
        boolean provisionAhead,
        int expendablePriorityCutoff,
        Duration newPodDelay,
        Set<String> bypassedSchedulers,
        Set<String> allowedSchedulers,
        Set<String> ignoredTaints,
        boolean forceDaemonSets,
        boolean scaleFromUnschedulable,
        boolean csiNodeAware) {

    public static final ScaleUpConfig DEFAULTS = new ScaleUpConfig(
            List.of(Expander.LEAST_WASTE),
            Balancing.OFF,
            ClusterLimits.DEFAULTS,
            1000,
            false,
            false,
            -10,
            Duration.ZERO,
            Set.of(),
            Set.of(),
            Set.of(),
            false,
            false,
            false);

    /** Such a pod takes no room and buys no node. */
    public boolean expendable(Pod pod) {
        return pod.spec().priority() < expendablePriorityCutoff;
    }
}
