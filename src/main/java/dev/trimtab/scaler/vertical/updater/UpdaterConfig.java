package dev.trimtab.scaler.vertical.updater;

import java.time.Duration;

/**
 * The updater's flags.
 *
 * @param evictionRate evictions a second; zero or less for no limit
 * @param updateThreshold how far a long-lived pod may be from its target, as a fraction
 * @param inPlaceMode the {@code InPlace} feature gate
 */
public record UpdaterConfig(
        Duration interval,
        int minReplicas,
        double evictionTolerance,
        double evictionRate,
        int evictionBurst,
        double updateThreshold,
        Duration longLived,
        Duration evictAfterOom,
        boolean inPlaceSkipsBudget,
        boolean inPlaceMode) {
    public static final UpdaterConfig DEFAULT = new UpdaterConfig(
            Duration.ofMinutes(1), 2, 0.5, -1, 1, 0.1, Duration.ofHours(12), Duration.ofMinutes(10), false, true);
}
