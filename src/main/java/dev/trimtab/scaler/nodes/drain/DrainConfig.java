package dev.trimtab.scaler.nodes.drain;

import dev.trimtab.core.model.Pod;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a node is emptied.
 *
 * @param bands by rising priority. Without {@code --drain-priority-config} there is one
 * @param doubt how long a deletion whose fate is unknown counts as made
 */
public record DrainConfig(
        boolean cordon,
        Duration delayAfterTaint,
        Duration maxEvictionTime,
        List<Band> bands,
        boolean evictDaemonsOfOccupied,
        boolean evictDaemonsOfEmpty,
        Duration deletionDelayTimeout,
        Duration doubt) {

    /** The pods from this priority up to the next band's, and the longest grace period that they get, if there is one. */
    public record Band(int priority, @Nullable Duration longestGrace) {
        /** A slow kubelet or a finalizer can outlast a short grace period. */
        private static final Duration LEAST_PATIENCE = Duration.ofMinutes(10);

        Duration graceOf(Pod pod) {
            Duration own = pod.spec().terminationGrace();
            return longestGrace == null ? own : Collections.min(List.of(own, longestGrace));
        }

        Duration patienceWith(Pod pod) {
            return longestGrace == null ? Collections.max(List.of(graceOf(pod), LEAST_PATIENCE)) : longestGrace;
        }
    }

    public DrainConfig {
        bands = bands.stream().sorted(Comparator.comparingInt(Band::priority)).toList();
    }

    /** Pods below the lowest band belong to it. */
    Band bandOf(Pod pod) {
        return bands.reversed().stream()
                .filter(band -> band.priority() <= pod.spec().priority())
                .findFirst()
                .orElse(bands.getFirst());
    }
}
