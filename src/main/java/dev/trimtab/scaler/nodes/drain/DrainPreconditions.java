package dev.trimtab.scaler.nodes.drain;

import dev.trimtab.core.coordination.DisruptionGate;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.health.ProviderReading;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What must still be true of a node, by a fresh read, for its drain to go on. Each check throws {@link Abort}. */
final class DrainPreconditions {
    private DrainPreconditions() {}

    static Node untouched(Node node) {
        if (DrainMarks.scaleDownDisabled(node)) {
            throw new Abort("it has been annotated " + DrainMarks.keptBy(node), Abort.Blame.NOBODY);
        }
        return node;
    }

    static Node stillMarked(Node node) {
        if (!marked(node)) {
            throw new Abort("somebody has removed its taint, cordon or annotation");
        }
        return untouched(node);
    }

    /** Whether {@link #stillMarked} would pass. */
    static boolean undisturbed(Node node) {
        return marked(node) && !DrainMarks.scaleDownDisabled(node);
    }

    private static boolean marked(Node node) {
        return node.taint(DrainMarks.TO_BE_DELETED).isPresent()
                && DrainRecord.of(node)
                        .filter(record -> !record.cordoned() || node.cordoned())
                        .isPresent();
    }

    /** Sorts the node's pods, of which only those that were planned for may need a place. */
    static PodsToDrain onlyPlannedPods(DrainContext context, List<Pod> pods, Set<String> planned, Instant now) {
        PodsToDrain podsToDrain = context.rules().sort(pods, new DisruptionGate(context.view(), now), now);
        Blocker blocker = podsToDrain.blocker();
        if (blocker != null) {
            throw new Abort(
                    blocker.describe(), blocker.rule() == Blocker.Rule.PAUSED ? Abort.Blame.NOBODY : Abort.Blame.NODE);
        }
        for (Pod pod : podsToDrain.moving()) {
            if (!planned.contains(pod.uid())) {
                throw new Abort("pod " + pod.key() + " arrived after the removal was planned");
            }
        }
        return podsToDrain;
    }

    /** Pods that tolerate the taint, or name the node, can come at any time. */
    static void empty(DrainContext context, List<Pod> pods, Removal removal, Instant now) {
        Optional<Pod> newcomer = pods.stream()
                .filter(pod ->
                        context.rules().needsPlace(pod) && !removal.moving().contains(pod.uid()))
                .findFirst();
        if (newcomer.isPresent() && !removal.moving().isEmpty()) {
            throw new Abort("pod " + newcomer.get().key() + " arrived after the removal was planned", Abort.Blame.PODS);
        }
        PodsToDrain podsToDrain = onlyPlannedPods(context, pods, Set.of(), now);
        if (!podsToDrain.empty()) {
            throw new Abort("pod " + podsToDrain.leaving().getFirst().key() + " has not ended");
        }
    }

    /** Asks the API server about each pod, which knows of admission rules and budgets that we do not. A surge will make its own room in a budget. */
    static void evictable(List<Pod> pods, DrainRules rules, NodeApi api) {
        for (Pod pod : pods) {
            Optional<String> refusal = api.refusalToEvict(pod)
                    .filter(why -> !(why.contains("disruption budget")
                            && rules.eviction(pod).surge()));
            if (refusal.isPresent()) {
                throw new Abort("the API server would not evict pod " + pod.key() + ": " + refusal.get());
            }
        }
    }

    /** The group, if it can spare these very machines. */
    static NodeGroup sparing(ProviderReading fleet, String id, List<Removal> removals) {
        NodeGroup group = fleet.group(id).orElseThrow(() -> new Abort("group " + id + " is no longer managed"));
        String hold = group.problem() == null ? group.shrinkHold() : group.problem();
        if (hold != null) {
            throw new Abort("group " + id + " may not shrink: " + hold);
        }
        for (Removal removal : removals) {
            Instance instance = removal.instance();
            Instance current = group.members().get(removal.node().name());
            if (current == null || !current.id().equals(instance.id()) || current.state() == Instance.State.UNKNOWN) {
                throw new Abort("the provider no longer reports instance " + instance.id() + " as running behind it");
            }
        }
        if (group.target() - removals.size() < group.min()) {
            throw new Abort("group " + id + " has reached its minimum of " + group.min());
        }
        return group;
    }
}
