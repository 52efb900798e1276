package dev.trimtab.scaler.nodes.drain;

import dev.trimtab.core.coordination.Disruption;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.model.Pod;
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
    /** Cluster Autoscaler's names, but for the last three. */
    public enum Rule implements Reason {
        CONTROLLER_NOT_FOUND,
        MIN_REPLICAS_REACHED,
        NOT_REPLICATED,
        UNMOVABLE_KUBE_SYSTEM_POD,
        NOT_SAFE_TO_EVICT_ANNOTATION,
        LOCAL_STORAGE_REQUESTED,
        NOT_ENOUGH_PDB,
        USES_DEVICE,
        RUNS_THE_LEADER,
        PAUSED
    }

    static Blocker of(Pod pod, Disruption.Objection objection) {
        Rule rule = switch (objection.reason()) {
            case PAUSED -> Rule.PAUSED;
            case POD_DISRUPTION_BUDGET -> Rule.NOT_ENOUGH_PDB;
            default -> Rule.NOT_SAFE_TO_EVICT_ANNOTATION;
        };
        return new Blocker(pod, rule, objection.why(), objection.until());
    }

    public String describe() {
        return "pod " + pod.key() + " " + why + " (" + rule.code() + ")";
    }
}
