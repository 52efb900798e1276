package dev.trimtab.horizontal;

import java.time.Duration;

/**
 * The settings that all autoscalers share.
 *
 * @param maxSampleAge an older sample may add replicas, but not remove any
 * @param strict whether every pod that a target's selector matches counts, also another workload's
 */
public record HorizontalConfig(
        Duration syncPeriod,
        double tolerance,
        Duration downscaleStabilization,
        Duration cpuInitializationPeriod,
        Duration initialReadinessDelay,
        Duration maxSampleAge,
        boolean strict) {

    public static final HorizontalConfig DEFAULTS = new HorizontalConfig(
            Duration.ofSeconds(15),
            0.1,
            Duration.ofMinutes(5),
            Duration.ofMinutes(5),
            Duration.ofSeconds(30),
            Duration.ofMinutes(5),
            false);
}
