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

    /** Whether no container is said to use more than this. A resource that is not given sets no bound. */
    boolean within(Resources most) {
        return containers.stream()
                .allMatch(container -> (!most.has(Resources.CPU) || container.cpuMillis() <= most.cpuMillis())
                        && (!most.has(Resources.MEMORY) || container.memoryBytes() <= most.memoryBytes()));
    }
}
