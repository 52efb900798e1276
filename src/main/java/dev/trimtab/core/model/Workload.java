package dev.trimtab.core.model;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A built-in controller of pods.
 * @param labels ours alone, as are the annotations
 *
 * @param selector for a CronJob, the labels of its job template's pods
 * @param replicas {@code spec.replicas}; a DaemonSet's desired count; a Job's parallelism; 0 for a CronJob
 * @param currentReplicas {@code status.replicas}, or its nearest kin
 */
public record Workload(
        Ref ref,
        long generation,
        @Nullable Ref owner,
        Map<String, String> labels,
        Map<String, String> annotations,
        Selector selector,
        int replicas,
        int currentReplicas,
        int readyReplicas,
        Rollout rollout,
        Template template) {
    /**
     * How a Deployment replaces its pods.
     *
     * @param maxSurge how many pods it allows above its replicas
     * @param minReady how long a new pod must be Ready before it counts
     */
    public record Rollout(int maxSurge, Duration minReady) {
        public static final Rollout WITHOUT_SURGE = new Rollout(0, Duration.ZERO);
    }

    public record Template(Map<String, String> labels, Map<String, String> annotations, PodSpec spec) {}

    /** The pod that this workload would create, before admission. */
    public Pod newPod(String name, Instant now) {
        return new Pod(
                new Key(ref.key().namespace(), name),
                name,
                now,
                null,
                template.labels(),
                template.annotations(),
                ref,
                "",
                template.spec(),
                PodStatus.NEW);
    }
}
