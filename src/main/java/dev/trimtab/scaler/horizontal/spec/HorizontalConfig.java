package dev.trimtab.scaler.horizontal.spec;

import java.time.Duration;

/**
 * The settings that all autoscalers share.
 *
 * @param maxSampleAge an older sample may add replicas, but not remove any
 * @param scheduleLead how long before a window opens its pods are expected
 * @param strict whether to follow Kubernetes' own controller where that is known to be wrong
 */
public record HorizontalConfig(
        Duration syncPeriod,
        double tolerance,
        Duration downscaleStabilization,
        Duration cpuInitializationPeriod,
        Duration initialReadinessDelay,
        Duration maxSampleAge,
        Duration scheduleLead,
        boolean strict) {

    public static final HorizontalConfig DEFAULTS = new HorizontalConfig(
            Duration.ofSeconds(15),
            0.1,
            Duration.ofMinutes(5),
            Duration.ofMinutes(5),
            Duration.ofSeconds(30),
            Duration.ofMinutes(5),
            Duration.ofMinutes(10),
            false);
}
