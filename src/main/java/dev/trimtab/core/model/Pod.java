package dev.trimtab.core.model;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pod. Of its annotations, only those that autoscalers read are kept.
 *
 * @param deletion when its grace period ends, if it is being deleted
 * @param owner its controller
 * @param nodeName empty until it is bound
 */
public record Pod(
        Key key,
        String uid,
        Instant created,
        @Nullable Instant deletion,
        Map<String, String> labels,
        Map<String, String> annotations,
        @Nullable Ref owner,
        String nodeName,
        PodSpec spec,
        PodStatus status) {

    /** Karpenter's opt-out, on a pod or a node. */
    public static final String DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt";

    /** On a pod that goes on serving while its Deployment starts the next. */
    public static final String SURGE = "trimtab.dev/surge";

    public Ref ref() {
        return new Ref("v1", "Pod", key, uid);
    }

    public boolean bound() {
        return !nodeName.isEmpty();
    }

    public boolean terminating() {
        return deletion != null;
    }

    public boolean finished() {
        return status.phase() == PodStatus.Phase.SUCCEEDED || status.phase() == PodStatus.Phase.FAILED;
    }

    public boolean ready() {
        Condition ready = status.ready();
        return ready != null && ready.isTrue();
    }

    /** Whether it has neither ended nor been told to. */
    public boolean live() {
        return !finished() && !terminating();
    }

    /** Whether taking it out of service would cost its workload anything. */
    public boolean serves() {
        return ready() && live();
    }

    /** Whether the scheduler has tried and found no node. */
    public boolean unschedulable() {
        Condition unscheduled = status.unscheduled();
        return !bound()
                && !terminating()
                && unscheduled != null
                && unscheduled.reason().equals("Unschedulable");
    }

    /** Why the scheduler found no node, in brackets after a space; empty if it has not said. */
    public String schedulersWord() {
        Condition unscheduled = status.unscheduled();
        return unscheduled == null || unscheduled.message().isEmpty() ? "" : " (" + unscheduled.message() + ")";
    }

    /** Whether its replacement has been asked for already. An annotation that was copied from another pod does not count. */
    public boolean surging() {
        String mark = annotations.get(SURGE);
        return mark != null && mark.startsWith("uid=" + uid + ",");
    }

    public boolean mirror() {
        return annotations.containsKey("kubernetes.io/config.mirror");
    }

    public boolean ownedByDaemonSet() {
        return owner != null && owner.kind().equals("DaemonSet");
    }

    /** What the scheduler charges: during a resize the largest of old, allocated and new, but not a new size that is infeasible. */
    public Resources requests() {
        Condition pending = status.resizePending();
        boolean infeasible = pending != null && pending.reason().equals("Infeasible");
        return spec.total(
                        container -> status.container(container.name())
                                .map(reported -> reported.requests() == null
                                        ? null
                                        : reported.requests().max(reported.allocated()))
                                .map(actual -> infeasible ? actual : actual.max(container.requests()))
                                .orElse(container.requests()),
                        spec.podRequests())
                .plus(spec.overhead());
    }

    public Pod withSpec(PodSpec newSpec) {
        return new Pod(key, uid, created, deletion, labels, annotations, owner, nodeName, newSpec, status);
    }

    public Pod withStatus(PodStatus newStatus) {
        return new Pod(key, uid, created, deletion, labels, annotations, owner, nodeName, spec, newStatus);
    }

    public Pod onNode(String newNodeName) {
        return new Pod(key, uid, created, deletion, labels, annotations, owner, newNodeName, spec, status);
    }
}
