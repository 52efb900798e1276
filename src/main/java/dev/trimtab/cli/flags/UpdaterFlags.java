package dev.trimtab.cli.flags;

import dev.trimtab.scaler.vertical.spec.FeatureGates;
import dev.trimtab.scaler.vertical.updater.UpdaterConfig;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** When running pods are changed. Names and defaults are those of {@code vpa-updater}. */
@RegisterForReflection
@Command
final class UpdaterFlags {
    @Option(
            names = "--updater-interval",
            paramLabel = "DURATION",
            defaultValue = "1m",
            description = "The span in which the eviction tolerance is spent once.")
    Duration interval = Duration.ofMinutes(1);

    @Option(names = "--min-replicas", paramLabel = "N", description = "With fewer live pods, a VPA disrupts none.")
    int minReplicas = 2;

    @Option(
            names = "--eviction-tolerance",
            paramLabel = "FRACTION",
            description = "The part of a controller's pods that a VPA may disrupt at once.")
    double tolerance = 0.5;

    @Option(
            names = "--eviction-rate-limit",
            paramLabel = "RATE",
            description = "Evictions a second by all VPAs; 0 or less for no limit.")
    double rate = -1;

    @Option(
            names = "--eviction-rate-burst",
            paramLabel = "N",
            description = "Evictions that may come at once under that limit.")
    int burst = 1;

    @Option(
            names = "--pod-update-threshold",
            paramLabel = "FRACTION",
            description = "Distance from the target at which a long-lived pod is updated.")
    double threshold = 0.1;

    @Option(
            names = "--in-recommendation-bounds-eviction-lifetime-threshold",
            paramLabel = "DURATION",
            defaultValue = "12h",
            description = "Age from which a pod is long-lived.")
    Duration longLived = Duration.ofHours(12);

    @Option(
            names = "--evict-after-oom-threshold",
            paramLabel = "DURATION",
            defaultValue = "10m",
            description = "A container that runs out of memory sooner makes its pod due.")
    Duration afterOom = Duration.ofMinutes(10);

    @Option(
            names = "--in-place-skip-disruption-budget",
            description = "Resize without regard to tolerance where no container restarts for it.")
    boolean inPlaceSkipsBudget;

    UpdaterConfig config(FeatureGates gates) {
        return new UpdaterConfig(
                FlagChecks.atLeast("--updater-interval", interval, Duration.ofMillis(100)),
                FlagChecks.atLeast("--min-replicas", minReplicas, 0),
                FlagChecks.between("--eviction-tolerance", tolerance, 0, 1),
                rate <= 0 ? rate : FlagChecks.between("--eviction-rate-limit", rate, 1e-6, 1e6),
                rate <= 0 ? 1 : FlagChecks.atLeast("--eviction-rate-burst", burst, 1),
                FlagChecks.between("--pod-update-threshold", threshold, 0, 1000),
                longLived,
                afterOom,
                inPlaceSkipsBudget,
                gates.inPlace());
    }
}
