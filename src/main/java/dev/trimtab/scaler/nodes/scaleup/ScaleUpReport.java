package dev.trimtab.scaler.nodes.scaleup;

import dev.trimtab.core.coordination.ExpectedPods;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.group.ScaleUpOrder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts what became of each pod into orders and Decisions. */
final class ScaleUpReport {
    /** An order stays on a pod's record beside the later answer that it waits for that node. */
    private static final String ORDER_TOPIC = "order";

    /** The pods of one order, with the wording that they share. */
    private static final class Served {
        private final Decision pattern;
        private final List<Decision> decisions = new ArrayList<>();
        private final List<Pod> pods = new ArrayList<>();
        private int waiting;
        private int expected;

        Served(Decision pattern) {
            this.pattern = pattern;
        }
    }

    private final Instant now;
    private final PodAssignments assignments;
    private final List<Decision> decisions = new ArrayList<>();
    private final Map<GroupCandidate, Served> served = new HashMap<>();

    ScaleUpReport(Instant now, PodAssignments assignments) {
        this.now = now;
        this.assignments = assignments;
    }

    List<Decision> decisions() {
        return decisions;
    }

    void add(Decision decision) {
        decisions.add(decision);
    }

    /** Call it once all orders are known. A pod that is still bound gets a Decision only if it buys a node. */
    void scheduled(Pod pod, boolean displaced) {
        PodAssignments.Assignment assignment = assignments.assignmentOf(pod);
        PodAssignments.FutureNode future = assignment == null ? null : assignment.future();
        if (future != null && future.orderedNow()) {
            Served order = servedBy(future.group());
            order.waiting++;
            order.pods.add(pod);
            order.decisions.add(about(pod.ref(), order.pattern));
        } else if (future != null && !displaced) {
            waitsFor(pod, future.group());
        } else if (assignment != null && !displaced) {
            add(hold(
                    pod.ref(),
                    ScaleUpReason.FITS_EXISTING_NODE,
                    "No node is added for it: node " + assignment.node().name()
                            + " has room, and the scheduler should find it"));
        }
    }

    void waitsFor(Pod pod, GroupCandidate group) {
        add(hold(
                pod.ref(),
                ScaleUpReason.WAITING_FOR_NODE,
                "It waits for a node that is on order in group " + group.id()));
    }

    void onTrial(Pod pod, String node) {
        add(hold(
                pod.ref(),
                ScaleUpReason.WAITING_FOR_NODE,
                "Node " + node + " has come for it, and no other is added until it is clear whether that takes it"));
    }

    void unserved(PodClass pods, GroupRejections refusal) {
        Decision pattern = refused(Decision.wholeScaler(Scaler.NODES), "pod didn't trigger scale-up: ", refusal)
                .asEvent();
        pods.waiting().forEach(pod -> add(about(pod.ref(), pattern)));
    }

    /** The refusal is null if the pods all have room, or may not buy nodes. */
    void reserved(Reservation reservation, @Nullable GroupRejections refusal) {
        Ref source = reservation.expected().source();
        List<PodAssignments.Assignment> assigned = reservation.pods().stream()
                .map(assignments::assignmentOf)
                .filter(Objects::nonNull)
                .toList();
        for (PodAssignments.Assignment assignment : assigned) {
            PodAssignments.FutureNode future = assignment.future();
            if (future != null && future.orderedNow()) {
                Served order = servedBy(future.group());
                order.expected++;
                order.pods.add(assignment.pod());
                if (order.decisions.isEmpty()
                        || !order.decisions.getLast().subject().equals(source)) {
                    order.decisions.add(triggered(source, "expected pods", future.group()));
                }
            }
        }
        String kept = "Room is kept for " + assigned.size() + " of "
                + reservation.expected().count() + " expected pods";
        Decision decision;
        if (refusal != null) {
            decision = refused(source, kept + "; the rest didn't trigger scale-up: ", refusal);
        } else if (assigned.size() < reservation.pods().size()
                && reservation.expected().cause() == ExpectedPods.Cause.FORECAST) {
            decision = hold(
                    source,
                    ScaleUpReason.NOT_PROVISIONING_AHEAD,
                    kept + "; a forecast or schedule adds nodes only with --provision-ahead");
        } else {
            decision = hold(source, ScaleUpReason.ROOM_KEPT, kept);
        }
        add(decision.until(reservation.expected().expires()));
    }

    ScaleUpOrder order(GroupCandidate candidate) {
        Served order = servedBy(candidate);
        List<String> why = new ArrayList<>();
        if (order.waiting > 0) {
            why.add(order.waiting + (order.waiting == 1 ? " pod waits" : " pods wait") + " for a node");
        }
        if (order.expected > 0) {
            why.add(order.expected + (order.expected == 1 ? " pod is" : " pods are") + " expected");
        }
        if (candidate.group().target() < candidate.group().min()) {
            why.add("the group is below its minimum of " + candidate.group().min());
        }
        return new ScaleUpOrder(
                candidate.group(),
                candidate.ordered(),
                String.join(" and ", why),
                List.copyOf(order.pods),
                List.copyOf(order.decisions),
                false,
                now);
    }

    private Served servedBy(GroupCandidate candidate) {
        return served.computeIfAbsent(
                candidate, _ -> new Served(triggered(Decision.wholeScaler(Scaler.NODES), "pod", candidate)));
    }

    private Decision triggered(Ref subject, String who, GroupCandidate candidate) {
        NodeGroup group = candidate.group();
        String change =
                "[{" + group.id() + " " + group.target() + "->" + candidate.size() + " (max: " + group.max() + ")}]";
        return Decision.of(
                        now,
                        Scaler.NODES,
                        subject,
                        Action.SCALE_UP,
                        ScaleUpReason.TRIGGERED_SCALE_UP,
                        who + " triggered scale-up: " + change)
                .with("group", group.id())
                .with("from", group.target())
                .with("to", candidate.size())
                .onTopic(ORDER_TOPIC)
                .asEvent();
    }

    private Decision refused(Ref subject, String opening, GroupRejections refusal) {
        return new Decision(
                now,
                Scaler.NODES,
                subject,
                Action.HOLD,
                ScaleUpReason.NOT_TRIGGER_SCALE_UP,
                opening + refusal.summary(),
                Collections.unmodifiableMap(refusal.causeByGroup()),
                null,
                "",
                List.of(),
                Decision.Notice.NONE);
    }

    private Decision hold(Ref subject, ScaleUpReason reason, String message) {
        return Decision.hold(now, Scaler.NODES, subject, reason, message);
    }

    /** Thousands of pods share one message and one map of facts. */
    private static Decision about(Ref subject, Decision pattern) {
        return new Decision(
                pattern.time(),
                pattern.scaler(),
                subject,
                pattern.action(),
                pattern.reason(),
                pattern.message(),
                pattern.facts(),
                pattern.nextChange(),
                pattern.topic(),
                pattern.related(),
                pattern.notice());
    }
}
