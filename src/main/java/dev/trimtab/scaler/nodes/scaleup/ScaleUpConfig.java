package dev.trimtab.scaler.nodes.scaleup;

import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.model.Pod;
import dev.trimtab.scaler.nodes.group.StartupTaints;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The flags of scale-up.
 *
 * @param allowedSchedulers empty for all
 * @param statusTaints the keys of {@code --status-taint}
 */
public record ScaleUpConfig(
        List<Expander> expanders,
        PriceList prices,
        Balancing balancing,
        ScaleUpConfig.ClusterLimits limits,
        int maxNodesPerScaleUp,
        boolean enforceMinSize,
        boolean provisionAhead,
        int expendablePriorityCutoff,
        Duration newPodDelay,
        Set<String> bypassedSchedulers,
        Set<String> allowedSchedulers,
        StartupTaints startupTaints,
        Set<String> statusTaints,
        boolean forceDaemonSets,
        boolean scaleFromUnschedulable,
        boolean csiNodeAware) {
    /**
     * The most that the whole cluster may hold, unmanaged nodes included.
     *
     * @param nodes 0 for no limit
     * @param gpusByType a type is a value of the provider's GPU label
     */
    public record ClusterLimits(int nodes, long cores, long memoryGiB, Map<String, Long> gpusByType) {}

    /** Such a pod takes no room and buys no node. */
    public boolean expendable(Pod pod) {
        return pod.spec().priority() < expendablePriorityCutoff;
    }

    /** Whether a plan could find that the pod needs a node. */
    public boolean mayWaitForNode(Pod pod) {
        return pod.unschedulable()
                || (!pod.bound() && bypassedSchedulers.contains(pod.spec().schedulerName()));
    }
}
