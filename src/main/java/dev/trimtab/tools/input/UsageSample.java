package dev.trimtab.tools.input;

import java.time.Instant;

/**
 * One container's usage at one time. An amount that was not measured is {@link #ABSENT}.
 *
 * @param workload the row's cluster, namespace and workload as far as the file has them, joined by slashes
 */
public record UsageSample(
        Instant time, String workload, String pod, String container, long cpuMillis, long memoryBytes) {
    public static final long ABSENT = -1;
}
