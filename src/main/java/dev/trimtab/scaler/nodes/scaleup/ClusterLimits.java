package dev.trimtab.scaler.nodes.scaleup;

import java.util.Map;

/**
 * The most that the whole cluster may hold, unmanaged nodes included.
 *
 * @param nodes 0 for no limit
 * @param gpusByType a type is a value of the provider's GPU label
 */
public record ClusterLimits(int nodes, long cores, long memoryGiB, Map<String, Long> gpusByType) {}
