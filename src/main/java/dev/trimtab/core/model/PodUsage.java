package dev.trimtab.core.model;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** One pod's sample from the metrics API: an average over the window that ends at the timestamp. */
public record PodUsage(Key pod, Instant timestamp, Duration window, List<ContainerUsage> containers) {
    /** Rounded up to millicores and bytes. A resource that the sample lacks is {@link #ABSENT}. */
    public record ContainerUsage(String name, long cpuMillis, long memoryBytes) {
        public static final long ABSENT = -1;
    }

    /** Whether no container is said to use more than the node has. A resource that it does not give sets no bound. */
    boolean within(Node node) {
        long cpu = Math.max(node.allocatable().cpuMillis(), node.capacity().cpuMillis());
        long memory = Math.max(node.allocatable().memoryBytes(), node.capacity().memoryBytes());
        for (ContainerUsage container : containers) {
            if ((container.cpuMillis() > cpu && gives(node, Resources.CPU))
                    || (container.memoryBytes() > memory && gives(node, Resources.MEMORY))) {
                return false;
            }
        }
        return true;
    }

    private static boolean gives(Node node, String resource) {
        return node.allocatable().has(resource) || node.capacity().has(resource);
    }
}
