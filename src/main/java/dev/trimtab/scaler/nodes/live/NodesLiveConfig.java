package dev.trimtab.scaler.nodes.live;

import dev.trimtab.scaler.nodes.NodesConfig;
import org.jspecify.annotations.Nullable;

/**
 * The flags that only the running controller needs.
 *
 * @param statusConfigMap its name; null if it is not written
 * @param frequentLoops whether a pod that cannot be scheduled starts a pass, instead of waiting for the next scan
 */
public record NodesLiveConfig(
        NodesConfig scaler, @Nullable String statusConfigMap, boolean perGroupMetrics, boolean frequentLoops) {}
