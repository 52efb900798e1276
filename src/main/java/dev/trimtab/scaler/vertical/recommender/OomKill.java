package dev.trimtab.scaler.vertical.recommender;

import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A container that ran out of memory. It carries its pod, which may be gone when the kill is counted.
 *
 * @param memoryBytes its request, or its usage where the kubelet evicted it
 */
public record OomKill(Instant time, Pod pod, String container, long memoryBytes) {
    /** An earlier kill was counted by whoever ran before us, and the request may have changed since. */
    private static final Duration RECENT = Duration.ofMinutes(10);

    /** The kills that a pod shows and did not show before. */
    public static List<OomKill> between(@Nullable Pod before, Pod after, Instant now) {
        List<OomKill> kills = new ArrayList<>(0);
        for (PodStatus.ContainerStatus status : after.status().containers()) {
            PodStatus.Termination ended = status.ended();
            if (ended == null || !ended.outOfMemory()) {
                continue;
            }
            boolean isNew = before == null
                    ? isRecent(ended.finishedAt(), now)
                    : before.status()
                            .container(status.name())
                            .map(PodStatus.ContainerStatus::ended)
                            .filter(ended::equals)
                            .isEmpty();
            if (isNew) {
                after.spec()
                        .container(status.name())
                        .ifPresent(container -> kills.add(new OomKill(
                                ended.finishedAt().equals(Instant.EPOCH) ? now : ended.finishedAt(),
                                after,
                                container.name(),
                                Objects.requireNonNullElse(status.requests(), container.requests())
                                        .memoryBytes())));
            }
        }
        return kills;
    }

    public static boolean isRecent(Instant time, Instant now) {
        return time.plus(RECENT).isAfter(now);
    }
}
