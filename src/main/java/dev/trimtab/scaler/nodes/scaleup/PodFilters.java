package dev.trimtab.scaler.nodes.scaleup;

import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.scheduling.NodeInfo;
import dev.trimtab.core.scheduling.Snapshot;
import dev.trimtab.scaler.nodes.drain.DrainRules;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Says which pods wait for a node, and which of those must not buy one. */
record PodFilters(ScaleUpConfig config, Instant now) {
    private static final String DELAY = "cluster-autoscaler.kubernetes.io/pod-scale-up-delay";
    private static final Comparator<Pod> OLDEST_FIRST = (one, other) -> {
        int byAge = one.created().compareTo(other.created());
        return byAge != 0 ? byAge : one.key().compareTo(other.key());
    };

    List<Pod> unschedulable(ClusterView view) {
        return view.unboundPods().stream()
                .filter(pod -> !pod.finished() && allowed(pod) && (pod.unschedulable() || bypassesScheduler(pod)))
                .sorted(OLDEST_FIRST)
                .toList();
    }

    /** Why the pod needs no place found for it, if so. One that is preempting is charged to its node. */
    Optional<Decision> needsNoPlace(Pod pod, Snapshot snapshot) {
        if (config.expendable(pod)) {
            return hold(
                    pod,
                    ScaleUpReason.EXPENDABLE,
                    "No node is added for it: its priority, " + pod.spec().priority()
                            + ", is below --expendable-pods-priority-cutoff, " + config.expendablePriorityCutoff());
        }
        Optional<NodeInfo> nominated = snapshot.node(pod.status().nominatedNode());
        nominated.ifPresent(node -> snapshot.place(pod, node));
        return nominated.flatMap(node ->
                hold(pod, ScaleUpReason.PREEMPTING, "The scheduler is making room for it on node " + node.name()));
    }

    /** Takes off the draining nodes the pods that will come back elsewhere, and gives them as they will be. */
    List<Pod> displaced(ScaleUpInput input, Snapshot snapshot) {
        List<Pod> displaced = new ArrayList<>();
        for (NodeInfo node : input.draining().stream()
                .sorted()
                .flatMap(name -> snapshot.node(name).stream())
                .toList()) {
            for (Pod pod : node.pods()) {
                if (pod.bound() && !pod.terminating() && !pod.surging() && !staysWithNode(pod) && allowed(pod)) {
                    snapshot.remove(pod, node);
                    displaced.add(pod.withSpec(input.sizes().of(pod)).onNode("").withStatus(PodStatus.NEW));
                }
            }
        }
        displaced.sort(OLDEST_FIRST);
        return displaced;
    }

    /** Why a pod that has found no room still buys no node, if so. */
    Optional<Decision> buysNoNode(Pod pod) {
        if (pod.ownedByDaemonSet()) {
            return hold(
                    pod,
                    ScaleUpReason.DAEMON_SET_POD,
                    "A DaemonSet's pod is for one node, so a new node would not help");
        }
        Duration delay = delay(pod);
        Instant due = pod.created().plus(delay);
        return delay.isZero() || now.isAfter(due)
                ? Optional.empty()
                : hold(
                                pod,
                                ScaleUpReason.POD_TOO_YOUNG,
                                "No node is added for it until it is " + Durations.format(delay) + " old")
                        .map(decision ->
                                decision.with("delay", Durations.format(delay)).until(due.plusMillis(1)));
    }

    private boolean allowed(Pod pod) {
        return config.allowedSchedulers().isEmpty()
                || config.allowedSchedulers().contains(pod.spec().schedulerName());
    }

    private boolean bypassesScheduler(Pod pod) {
        Condition verdict = pod.status().unscheduled();
        return config.bypassedSchedulers().contains(pod.spec().schedulerName())
                && !pod.terminating()
                && (verdict == null || verdict.reason().isEmpty());
    }

    private static boolean staysWithNode(Pod pod) {
        return DrainRules.daemon(pod)
                || pod.mirror()
                || !pod.annotations()
                        .getOrDefault("kubernetes.io/config.source", "api")
                        .equals("api");
    }

    /** The annotation can only lengthen the flag's delay. One that cannot be read leaves the flag in force. */
    private Duration delay(Pod pod) {
        String own = pod.annotations().get(DELAY);
        try {
            return own == null
                    ? config.newPodDelay()
                    : Collections.max(List.of(config.newPodDelay(), Durations.parse(own)));
        } catch (IllegalArgumentException _) {
            return config.newPodDelay();
        }
    }

    private Optional<Decision> hold(Pod pod, ScaleUpReason reason, String message) {
        return Optional.of(Decision.hold(now, Scaler.NODES, pod.ref(), reason, message));
    }
}
