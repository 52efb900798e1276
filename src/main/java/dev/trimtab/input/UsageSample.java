package dev.trimtab.input;

import java.time.Instant;

/** One container's usage at one time. An amount that was not measured is {@link #ABSENT}. */
public record UsageSample(Instant time, String pod, String container, long cpuMillis, long memoryBytes) {
    public static final long ABSENT = -1;
}
