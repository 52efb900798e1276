package dev.trimtab.scaler.nodes.drain;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.scaler.nodes.health.GroupState;
import java.time.Instant;

/** The Decisions of a drain. */
final class DrainReport {
    /** Of what a drain did, which stays on record beside the node's current answer. */
    private static final String TOPIC = "drain";

    private DrainReport() {}

    static Decision waiting(Node node, String message, Instant now) {
        return Decision.hold(now, Scaler.NODES, node.ref(), DrainReason.CURRENTLY_BEING_DELETED, message);
    }

    static Decision evicted(Pod pod, Node node, Instant now) {
        return done(
                        pod.ref(),
                        Action.EVICT,
                        DrainReason.SCALE_DOWN,
                        "deleting pod for node scale down of " + node.name(),
                        now)
                .about(node.ref())
                .asEvent();
    }

    static Decision surged(Pod pod, Node node, Instant now) {
        return done(
                        pod.ref(),
                        Action.EVICT,
                        CommonReason.SURGE_STARTED,
                        "Its replacement is started, and it leaves node " + node.name() + " once that is Ready",
                        now)
                .about(node.ref())
                .asEvent();
    }

    static Decision notEvicted(Pod pod, Node node, String why, Instant now) {
        return done(
                        pod.ref(),
                        Action.HOLD,
                        DrainReason.SCALE_DOWN_FAILED,
                        "failed to delete pod for ScaleDown: " + why,
                        now)
                .about(node.ref())
                .asWarning();
    }

    static Decision deleted(Node node, String group, Removal.Cause cause, Instant now) {
        return done(
                        node.ref(),
                        Action.SCALE_DOWN,
                        DrainReason.SCALE_DOWN,
                        "Scale-down: node " + node.name() + " removed",
                        now)
                .with("group", group)
                .with("cause", cause.label())
                .about(GroupState.ref(group))
                .asEvent();
    }

    static Decision rolledBack(Node node, String group, String why, Instant now) {
        return done(
                        node.ref(),
                        Action.ROLL_BACK,
                        DrainReason.SCALE_DOWN_FAILED,
                        "The node is back in service: " + why,
                        now)
                .with("group", group)
                .asWarning();
    }

    static Decision cleanedUp(Node node, Instant now) {
        String message = "The node is back in service: an earlier process had left its drain unfinished";
        return done(node.ref(), Action.ROLL_BACK, DrainReason.CLUSTER_AUTOSCALER_CLEANUP, message, now)
                .asEvent();
    }

    private static Decision done(Ref subject, Action action, Reason reason, String message, Instant now) {
        return Decision.of(now, Scaler.NODES, subject, action, reason, message).onTopic(TOPIC);
    }
}
