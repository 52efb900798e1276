package dev.trimtab.scaler.horizontal.replicas;

import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Selector;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The pods that a target's selector matches.
 *
 * @param foreign those of them that are running and that the target does not own
 */
record SelectedPods(List<Pod> matched, List<Pod> owned, List<Pod> foreign) {
    static SelectedPods of(ClusterView view, Autoscaler autoscaler, Selector selector) {
        Ref.Id target = autoscaler.target().id();
        List<Pod> matched = view.podsMatching(target.key().namespace(), selector);
        List<Pod> owned = new ArrayList<>(matched.size());
        List<Pod> foreign = new ArrayList<>();
        Map<Optional<Ref>, Boolean> byOwner = new HashMap<>(2);
        for (Pod pod : matched) {
            // A pod that is being replaced has left its ReplicaSet, and still carries its share of the load.
            if (pod.surging()
                    || byOwner.computeIfAbsent(Optional.ofNullable(pod.owner()), _ -> owns(view, target, pod))) {
                owned.add(pod);
            } else if (!pod.finished() && !pod.terminating()) {
                foreign.add(pod);
            }
        }
        // A custom controller may hold its pods through kinds that we do not watch, or with no owner reference at all.
        return owned.isEmpty() && autoscaler.builtInTarget().isEmpty()
                ? new SelectedPods(matched, matched, List.of())
                : new SelectedPods(matched, owned, foreign);
    }

    private static boolean owns(ClusterView view, Ref.Id target, Pod pod) {
        List<Ref> owners = view.ownersOf(pod);
        for (Ref owner : owners) {
            if (owner.id().equals(target)) {
                return true;
            }
        }
        // In a rollout, the watch of pods may be ahead of the watch of ReplicaSets.
        return owners.size() == 1
                && owners.getFirst().kind().equals(WorkloadKind.REPLICA_SET.kind())
                && view.workload(owners.getFirst().id()).isEmpty();
    }
}
