package dev.trimtab.cli.flags;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.scaler.vertical.recommender.RecommenderConfig;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** How recommendations are computed. Names and defaults are those of {@code vpa-recommender}. */
@RegisterForReflection
@Command
final class RecommenderFlags {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final double LARGEST = 1e14;

    @Option(
            names = "--recommendation-margin-fraction",
            paramLabel = "FRACTION",
            description = "Safety margin added to usage.")
    double margin = 0.15;

    @Option(
            names = "--pod-recommendation-min-cpu-millicores",
            paramLabel = "N",
            description = "Least CPU recommended for a pod.")
    double minMillicores = 25;

    @Option(
            names = "--pod-recommendation-min-memory-mb",
            paramLabel = "N",
            description = "Least memory recommended for a pod, in MiB.")
    double minMebibytes = 250;

    @Option(
            names = "--target-cpu-percentile",
            paramLabel = "FRACTION",
            description = "Percentile of CPU usage for the target.")
    double cpuTarget = 0.9;

    @Option(
            names = "--recommendation-lower-bound-cpu-percentile",
            paramLabel = "FRACTION",
            description = "The same for the lower bound.")
    double cpuLower = 0.5;

    @Option(
            names = "--recommendation-upper-bound-cpu-percentile",
            paramLabel = "FRACTION",
            description = "The same for the upper bound.")
    double cpuUpper = 0.95;

    @Option(
            names = "--target-memory-percentile",
            paramLabel = "FRACTION",
            description = "Percentile of memory peaks for the target.")
    double memoryTarget = 0.9;

    @Option(
            names = "--recommendation-lower-bound-memory-percentile",
            paramLabel = "FRACTION",
            description = "The same for the lower bound.")
    double memoryLower = 0.5;

    @Option(
            names = "--recommendation-upper-bound-memory-percentile",
            paramLabel = "FRACTION",
            description = "The same for the upper bound.")
    double memoryUpper = 0.95;

    @Option(
            names = "--cpu-histogram-decay-half-life",
            paramLabel = "DURATION",
            defaultValue = "24h",
            description = "Age at which a CPU sample counts half.")
    Duration cpuHalfLife = Duration.ofDays(1);

    @Option(
            names = "--memory-histogram-decay-half-life",
            paramLabel = "DURATION",
            defaultValue = "24h",
            description = "Age at which a memory peak counts half.")
    Duration memoryHalfLife = Duration.ofDays(1);

    @Option(
            names = "--confidence-interval-cpu",
            paramLabel = "DURATION",
            defaultValue = "24h",
            description = "History at which the CPU upper bound is twice its percentile.")
    Duration cpuConfidence = Duration.ofDays(1);

    @Option(
            names = "--confidence-interval-memory",
            paramLabel = "DURATION",
            defaultValue = "24h",
            description = "The same for memory.")
    Duration memoryConfidence = Duration.ofDays(1);

    @Option(
            names = "--memory-aggregation-interval",
            paramLabel = "DURATION",
            defaultValue = "24h",
            description = "Window that gives one memory peak.")
    Duration window = Duration.ofDays(1);

    @Option(
            names = "--memory-aggregation-interval-count",
            paramLabel = "N",
            description = "Windows after which a container without samples is forgotten.")
    int windowCount = 8;

    @Option(names = "--oom-bump-up-ratio", paramLabel = "RATIO", description = "Factor on memory after an OOM kill.")
    double oomRatio = 1.2;

    @Option(
            names = "--oom-min-bump-up-bytes",
            paramLabel = "BYTES",
            defaultValue = "104857600",
            description = "Least rise of memory after an OOM kill.")
    double oomBytes = 100 << 20;

    @Option(names = "--round-cpu-millicores", paramLabel = "N", description = "Round CPU up to a multiple of this.")
    int roundCpu = 1;

    @Option(names = "--round-memory-bytes", paramLabel = "N", description = "Round memory up to a multiple of this.")
    long roundMemory = 1;

    @Option(names = "--humanize-memory", description = "Write memory as 250Mi rather than 262144k.")
    boolean binaryMemory;

    @Option(
            names = "--container-recommendation-max-allowed-cpu",
            paramLabel = "QUANTITY",
            description = "Most CPU where a policy has no maxAllowed.")
    @Nullable
    Quantity maxCpu;

    @Option(
            names = "--container-recommendation-max-allowed-memory",
            paramLabel = "QUANTITY",
            description = "The same for memory.")
    @Nullable
    Quantity maxMemory;

    @Option(names = "--cpu-integer-post-processor-enabled", description = "Let a VPA's annotation ask for whole cores.")
    boolean integerCpu;

    RecommenderConfig config() {
        return new RecommenderConfig(
                new RecommenderConfig.Estimation(
                        fraction("--recommendation-lower-bound-cpu-percentile", cpuLower),
                        fraction("--target-cpu-percentile", cpuTarget),
                        fraction("--recommendation-upper-bound-cpu-percentile", cpuUpper),
                        FlagChecks.atLeast("--cpu-histogram-decay-half-life", cpuHalfLife, SECOND),
                        FlagChecks.atLeast("--confidence-interval-cpu", cpuConfidence, SECOND),
                        (long) FlagChecks.between("--pod-recommendation-min-cpu-millicores", minMillicores, 0, LARGEST),
                        FlagChecks.atLeast("--round-cpu-millicores", roundCpu, 1)),
                new RecommenderConfig.Estimation(
                        fraction("--recommendation-lower-bound-memory-percentile", memoryLower),
                        fraction("--target-memory-percentile", memoryTarget),
                        fraction("--recommendation-upper-bound-memory-percentile", memoryUpper),
                        FlagChecks.atLeast("--memory-histogram-decay-half-life", memoryHalfLife, SECOND),
                        FlagChecks.atLeast("--confidence-interval-memory", memoryConfidence, SECOND),
                        (long) (FlagChecks.between("--pod-recommendation-min-memory-mb", minMebibytes, 0, 1e7)
                                * (1 << 20)),
                        (long) FlagChecks.between("--round-memory-bytes", (double) roundMemory, 1, LARGEST)),
                FlagChecks.between("--recommendation-margin-fraction", margin, 0, 1000),
                new RecommenderConfig.Peaks(
                        FlagChecks.atLeast("--memory-aggregation-interval", window, SECOND),
                        FlagChecks.atLeast("--memory-aggregation-interval-count", windowCount, 1),
                        FlagChecks.between("--oom-bump-up-ratio", oomRatio, 1, 1000),
                        (long) FlagChecks.between("--oom-min-bump-up-bytes", oomBytes, 0, LARGEST)),
                maximum(Resources.CPU, maxCpu).overriddenBy(maximum(Resources.MEMORY, maxMemory)),
                binaryMemory,
                integerCpu);
    }

    private static double fraction(String flag, double value) {
        return FlagChecks.between(flag, value, 0, 1);
    }

    private static Resources maximum(String resource, @Nullable Quantity amount) {
        if (amount != null && amount.signum() < 0) {
            throw new BadInput("--container-recommendation-max-allowed-" + resource + " must not be negative");
        }
        return amount == null || amount.signum() == 0 ? Resources.NONE : Resources.NONE.with(resource, amount);
    }
}
