package dev.trimtab.api.vertical;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record CheckpointStatus(
        @Nullable String version,
        @Nullable String lastUpdateTime,
        @Nullable String firstSampleStart,
        @Nullable String lastSampleStart,
        @Nullable Long totalSamplesCount,
        @Nullable SavedHistogram cpuHistogram,
        @Nullable SavedHistogram memoryHistogram) {

    /** The weights have no schema, as upstream's have none. */
    @RegisterForReflection
    public record SavedHistogram(
            @Nullable String referenceTimestamp,
            @Nullable Double totalWeight,
            @Nullable ObjectNode bucketWeights) {}
}
