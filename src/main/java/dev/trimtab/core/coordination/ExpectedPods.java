package dev.trimtab.core.coordination;

import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Workload;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Pods that do not exist yet but soon will. They never cause an eviction.
 *
 * @param source the scaler object or CapacityBuffer that expects them
 * @param shape one such pod, unbound
 * @param count how many, beyond those that exist
 * @param baseline null where the pods replace others, and so add nothing to their workload's count
 */
public record ExpectedPods(
        Ref source,
        Cause cause,
        Pod shape,
        int count,
        Instant expires,
        @Nullable Baseline baseline) {
    public enum Cause {
        /** A forecast or a schedule foresees them. Room is kept, but nodes are bought only with {@code --provision-ahead}. */
        FORECAST,
        /** A CapacityBuffer asks for spare room. */
        BUFFER,
        /** A pod waits to be replaced by a larger one, for which no node has room. */
        RESIZE
    }

    /** How many pods the workload had when these were counted on top. */
    public record Baseline(Ref.Id workload, int pods) {}

    public ExpectedPods(Ref source, Cause cause, Pod shape, int count, Instant expires) {
        this(source, cause, shape, count, expires, null);
    }

    public ExpectedPods withCount(int fewer) {
        return new ExpectedPods(source, cause, shape, fewer, expires, baseline);
    }

    /**
     * Without those that have come since, which would otherwise be given room twice. Replicas that are asked for count as
     * come, since their pods may appear at any moment of a plan.
     */
    public ExpectedPods stillToCome(ClusterView view) {
        if (baseline == null) {
            return this;
        }
        int live = (int) view.podsOf(baseline.workload()).stream()
                .filter(pod -> !pod.terminating() && !pod.finished())
                .count();
        int present = Math.max(
                live, view.workload(baseline.workload()).map(Workload::replicas).orElse(0));
        int come = Math.clamp((long) present - baseline.pods(), 0, count);
        return new ExpectedPods(
                source, cause, shape, count - come, expires, new Baseline(baseline.workload(), baseline.pods() + come));
    }
}
