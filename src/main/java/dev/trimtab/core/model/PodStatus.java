package dev.trimtab.core.model;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The part of a pod's status that scalers read.
 *
 * @param unscheduled {@code PodScheduled}, while it is not true
 * @param containers the regular containers and sidecars that report resources or have ever ended
 */
public record PodStatus(
        Phase phase,
        @Nullable Instant startTime,
        @Nullable Condition ready,
        @Nullable Condition unscheduled,
        @Nullable Condition resizePending,
        @Nullable Condition resizeInProgress,
        String nominatedNode,
        List<ContainerStatus> containers) {

    /** The status of a pod that nothing has seen yet. */
    public static final PodStatus NEW = new PodStatus(Phase.PENDING, null, null, null, null, null, "", List.of());

    public enum Phase {
        PENDING,
        RUNNING,
        SUCCEEDED,
        FAILED,
        UNKNOWN
    }

    boolean resizingOrOutOfMemory() {
        for (ContainerStatus container : containers) {
            if (container.ended() != null && container.ended().outOfMemory()) {
                return true;
            }
        }
        return resizePending != null || resizeInProgress != null;
    }

    public Optional<ContainerStatus> container(String name) {
        for (ContainerStatus container : containers) {
            if (container.name().equals(name)) {
                return Optional.of(container);
            }
        }
        return Optional.empty();
    }

    /**
     * One container as the kubelet reports it.
     *
     * @param requests what it runs with, which differs from the spec during a resize; null where not reported
     * @param allocated what the kubelet has set aside for it, which may be a size between two resizes
     * @param ended how it ended, if it is not running now; otherwise how its previous run ended
     */
    public record ContainerStatus(
            String name,
            @Nullable Resources requests,
            @Nullable Resources limits,
            Resources allocated,
            int restarts,
            @Nullable Termination ended) {}

    public record Termination(String reason, Instant startedAt, Instant finishedAt) {
        public boolean outOfMemory() {
            return reason.equals("OOMKilled");
        }
    }
}
