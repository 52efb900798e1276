package dev.trimtab.api.vertical;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record CheckpointStatus(
        @JsonPropertyDescription("The format of the saved history. Trimtab reads and writes only v3.") @Nullable
        String version,

        @JsonPropertyDescription("When the history was last saved, as an RFC 3339 time.") @Nullable
        String lastUpdateTime,

        @JsonPropertyDescription("The time of the earliest CPU sample, in RFC 3339 form.") @Nullable
        String firstSampleStart,

        @JsonPropertyDescription("The time of the latest CPU sample, in RFC 3339 form.") @Nullable
        String lastSampleStart,

        @JsonPropertyDescription(
                "The number of CPU samples taken. With the times of the first and the last, it tells how"
                        + " much history there is.")
        @Nullable
        Long totalSamplesCount,

        @JsonPropertyDescription(
                "The distribution of CPU usage. Its first bucket is 0.01 cores wide, and each further one"
                        + " 5% wider.")
        @Nullable
        SavedHistogram cpuHistogram,

        @JsonPropertyDescription("The distribution of the pods' memory peaks. Its first bucket is 10 MB wide, and each"
                + " further one 5% wider.")
        @Nullable
        SavedHistogram memoryHistogram) {

    /** The weights have no schema, as upstream's have none. */
    @RegisterForReflection
    public record SavedHistogram(
            @JsonPropertyDescription(
                    "The RFC 3339 time that the weights are relative to. A sample's weight doubles for each"
                            + " half-life that it lies after this time.")
            @Nullable
            String referenceTimestamp,

            @JsonPropertyDescription(
                    "The sum of the samples' weights, before they were scaled to the integers in" + " bucketWeights.")
            @Nullable
            Double totalWeight,

            @JsonPropertyDescription(
                    "A map from a bucket's index, 0 to 175, to its weight as an integer, scaled so that the"
                            + " heaviest is 10000. Empty buckets are left out.")
            @Nullable
            ObjectNode bucketWeights) {}
}
