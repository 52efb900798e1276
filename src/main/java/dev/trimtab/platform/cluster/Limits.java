package dev.trimtab.platform.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.decode.Sizes;
import java.util.Optional;
import java.util.Set;

/**
 * How much of one kind a namespace may have the process keep. Sizes are those of {@link Sizes}.
 *
 * @param largest the size of one object
 * @param ordinary so much of each object does not count towards {@code total}
 * @param count how many objects; for IHPAs, how many of their metrics
 * @param total the size of all together
 */
public record Limits(long largest, long ordinary, int count, long total) {
    private static final long KIB = 1 << 10;
    private static final long MIB = 1 << 20;
    private static final String IHPA = "IntelligentHorizontalPodAutoscaler";

    /** Their number is for Kubernetes' own quotas to limit: a pod that is left out gets no node. */
    private static final Limits BUILT_IN = new Limits(512 * KIB, 64 * KIB, Integer.MAX_VALUE, 16 * MIB);

    /** Empty for a kind that tenants do not write, or of which only a digest is kept. */
    public static Optional<Limits> of(Kind kind) {
        return Optional.ofNullable(
                switch (kind.kind()) {
                    case "HorizontalPodAutoscaler", "HorizontalScaler", "VerticalPodAutoscaler" ->
                        new Limits(256 * KIB, 0, 10_000, 32 * MIB);
                    case "VerticalPodAutoscalerCheckpoint" -> new Limits(256 * KIB, 0, 20_000, 128 * MIB);
                    case "ResizePolicy", "CapacityBuffer" -> new Limits(64 * KIB, 0, 1_000, 8 * MIB);
                    case IHPA -> new Limits(256 * KIB, 0, 250, 8 * MIB);
                    case "FittingJob", "Estimator" -> new Limits(256 * KIB, 0, 500, 16 * MIB);
                    case "Event" -> new Limits(16 * KIB, 0, 10_000, 32 * MIB);
                    case "Pod",
                            "PodDisruptionBudget",
                            "PersistentVolumeClaim",
                            "LimitRange",
                            "ResourceQuota",
                            "PodTemplate",
                            "ResourceClaim",
                            "ResourceClaimTemplate" -> BUILT_IN;
                    default -> WorkloadKind.named(kind.kind()).isPresent() ? BUILT_IN : null;
                });
    }

    /** What an object takes of its namespace's {@code total}. Throws {@link BadInput} if it is too large by itself. */
    long sizeCharged(JsonNode object) {
        long size = Sizes.ofObject(object, ordinary > 0 ? Sizes.NOT_KEPT_OF_PODS : Set.of());
        if (size > largest) {
            throw new BadInput("it takes " + Math.ceilDiv(size, KIB)
                    + " KiB of memory, and the limit for one object is " + largest / KIB + " KiB");
        }
        return Math.max(0, size - ordinary);
    }

    /** What an object takes of its namespace's {@code count}. */
    int countCharged(Kind kind, JsonNode object) {
        if (count == Integer.MAX_VALUE) {
            return 0;
        }
        return kind.kind().equals(IHPA)
                ? Math.max(1, object.at("/spec/template/spec/metrics").size())
                : 1;
    }

    /** Why an object is left out that is not too large by itself. */
    String exceeded(Kind kind, boolean byCount) {
        return "older " + kind + " of its namespace have reached the limit of "
                + (byCount
                        ? count + (kind.kind().equals(IHPA) ? " metrics" : " objects")
                        : total / MIB + " MiB of memory");
    }
}
