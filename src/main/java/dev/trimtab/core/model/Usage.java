package dev.trimtab.core.model;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One poll of the metrics API, for the whole cluster.
 *
 * @param failure why the poll failed, in which case there are no samples
 */
public record Usage(
        Instant polled, Map<Key, PodUsage> pods, @Nullable String failure) {
    public static final Usage NOT_YET = failed(Instant.EPOCH, "the metrics API has not been read yet");

    public static Usage failed(Instant polled, String failure) {
        return new Usage(polled, Map.of(), failure);
    }
}
