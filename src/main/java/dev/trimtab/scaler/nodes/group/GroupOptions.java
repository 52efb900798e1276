package dev.trimtab.scaler.nodes.group;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What one group sets for itself. A null leaves the flag of the same name in force.
 *
 * @param zeroOrMaxNodeScaling whether the group must have either no nodes or its maximum
 */
public record GroupOptions(
        @Nullable Double scaleDownUtilizationThreshold,
        @Nullable Double scaleDownGpuUtilizationThreshold,
        @Nullable Duration scaleDownUnneededTime,
        @Nullable Duration scaleDownUnreadyTime,
        @Nullable Duration maxNodeProvisionTime,
        @Nullable Duration maxNodeStartupTime,
        @Nullable Boolean ignoreDaemonSetsUtilization,
        boolean zeroOrMaxNodeScaling) {
    public static final GroupOptions NONE = new GroupOptions(null, null, null, null, null, null, null, false);
}
