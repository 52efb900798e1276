package dev.trimtab.scaler.vertical.recommender;

import dev.trimtab.core.model.Resources;
import dev.trimtab.scaler.vertical.spec.ContainerPolicy;
import java.time.Duration;
import java.util.Objects;

/**
 * The recommender's flags.
 *
 * @param maxAllowed fills in where a container's policy has no maximum
 * @param binaryMemory whether memory is written {@code 250Mi} rather than {@code 262144k}
 * @param integerCpu whether a VPA's annotation may ask for whole cores
 */
public record RecommenderConfig(
        Estimation cpu,
        Estimation memory,
        double margin,
        Peaks peaks,
        Resources maxAllowed,
        boolean binaryMemory,
        boolean integerCpu) {
    private static final Duration DAY = Duration.ofDays(1);

    public static final RecommenderConfig DEFAULT = new RecommenderConfig(
            new Estimation(0.5, 0.9, 0.95, DAY, DAY, 25, 1),
            new Estimation(0.5, 0.9, 0.95, DAY, DAY, 250L << 20, 1),
            0.15,
            new Peaks(DAY, 8, 1.2, 100L << 20),
            Resources.NONE,
            false,
            false);

    /** How one resource is estimated. Amounts are millicores or bytes. */
    public record Estimation(
            double lowerPercentile,
            double targetPercentile,
            double upperPercentile,
            Duration halfLife,
            Duration confidenceInterval,
            long podMinimum,
            long roundTo) {}

    /** How memory is sampled: one peak for each window, which an OOM kill bumps. */
    public record Peaks(Duration window, long windowCount, double oomBumpUpRatio, long oomMinBumpUp) {
        Peaks overriddenBy(ContainerPolicy.Overrides policy) {
            return new Peaks(
                    Objects.requireNonNullElse(policy.memoryWindow(), window),
                    Objects.requireNonNullElse(policy.memoryWindowCount(), windowCount),
                    Objects.requireNonNullElse(policy.oomBumpUpRatio(), oomBumpUpRatio),
                    Objects.requireNonNullElse(policy.oomMinBumpUp(), oomMinBumpUp));
        }
    }
}
