package dev.trimtab.nodes.drain;

import dev.trimtab.decision.Reason;
import dev.trimtab.model.Pod;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A pod that keeps its node.
 *
 * @param why a predicate whose subject is the pod
 * @param until when it stops doing so by itself, if it does
 */
public record Blocker(
        Pod pod, Rule rule, String why, @Nullable Instant until) {
    /** Cluster Autoscaler's names, but for the last. */
    public enum Rule implements Reason {
        CONTROLLER_NOT_FOUND,
        MIN_REPLICAS_REACHED,
        NOT_REPLICATED,
        UNMOVABLE_KUBE_SYSTEM_POD,
        NOT_SAFE_TO_EVICT_ANNOTATION,
        LOCAL_STORAGE_REQUESTED,
        NOT_ENOUGH_PDB,
        RUNS_THE_LEADER
    }

    public String describe() {
        return "pod " + pod.key() + " " + why + " (" + rule.code() + ")";
    }
}
