package dev.trimtab.scaler.vertical.recommender;

import com.google.common.collect.ImmutableSortedMap;
import dev.trimtab.core.model.BadInput;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One container's history as a VerticalPodAutoscalerCheckpoint holds it. The constructors throw {@link BadInput}. */
public record Checkpoint(
        Weights cpu,
        Weights memory,
        @Nullable Instant firstSample,
        @Nullable Instant lastSample,
        long samples) {
    public Checkpoint {
        if (samples < 0) {
            throw new BadInput("totalSamplesCount: must not be negative");
        }
    }

    /**
     * A saved histogram.
     *
     * @param total the sum of the weights before they were scaled to integers, as of the reference time
     */
    public record Weights(@Nullable Instant reference, double total, Map<Integer, Long> buckets) {
        private static final long HEAVIEST = 0xFFFF_FFFFL;

        public Weights {
            if (total < 0 || !Double.isFinite(total)) {
                throw new BadInput("totalWeight: " + total + " is not a weight");
            }
            buckets.forEach((index, weight) -> {
                if (index < 0 || index >= Buckets.COUNT) {
                    throw new BadInput("bucketWeights: index " + index + " is outside 0 to " + (Buckets.COUNT - 1));
                }
                if (weight < 0 || weight > HEAVIEST) {
                    throw new BadInput("bucketWeights: weight " + weight + " is outside 0 to " + HEAVIEST);
                }
            });
            buckets = ImmutableSortedMap.copyOf(buckets);
        }
    }
}
