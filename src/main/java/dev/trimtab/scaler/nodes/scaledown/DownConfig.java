package dev.trimtab.scaler.nodes.scaledown;

import java.time.Duration;
import java.util.Map;

/**
 * When a node may go. A group can override the thresholds, the two times and whether DaemonSets count.
 *
 * @param localCooldowns whether a cool-down holds only the group that caused it
 * @param softTaintsPerInterval 0 turns soft taints off
 */
public record DownConfig(
        boolean enabled,
        boolean unreadyEnabled,
        Duration delayAfterAdd,
        Duration delayAfterDelete,
        Duration delayAfterFailure,
        boolean localCooldowns,
        double threshold,
        double gpuThreshold,
        boolean ignoreDaemonSets,
        boolean ignoreMirrorPods,
        Duration recheck,
        Duration unneededTime,
        Duration unreadyTime,
        Minimums minimums,
        int parallelism,
        int drainParallelism,
        int softTaintsPerInterval) {

    /** What the whole cluster keeps. GPUs are by the value of the provider's GPU label. */
    public record Minimums(long cores, long memoryBytes, Map<String, Long> gpus) {}
}
