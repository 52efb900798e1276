package dev.trimtab.core.coordination;

import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Quota;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Volume;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Which pods may have their replacement beside them for a while.
 *
 * @param sharedClaim whether pods on two nodes can mount the PersistentVolumeClaim of this name
 */
public record SurgeRules(ClusterView view, ReplacementSizes sizes, Predicate<Key> sharedClaim)
        implements Predicate<Pod> {
    static Optional<Workload> deploymentOf(ClusterView view, Pod pod) {
        List<Ref> owners = view.ownersOf(pod);
        return owners.size() > 1
                        && owners.get(1).apiVersion().startsWith("apps/")
                        && owners.get(1).kind().equals(WorkloadKind.DEPLOYMENT.kind())
                ? view.workload(owners.get(1).id())
                : Optional.empty();
    }

    /** Also those that are terminating. */
    static List<Pod> surging(ClusterView view, Workload deployment) {
        Key key = deployment.ref().key();
        return view.surgingIn(key.namespace()).stream()
                .filter(pod -> SurgeMark.of(pod)
                        .filter(mark -> mark.deployment().equals(key.name()))
                        .isPresent())
                .toList();
    }

    @Override
    public boolean test(Pod pod) {
        return pod.serves()
                && !pod.surging()
                && pod.spec().resourceClaims().isEmpty()
                && pod.labels().containsKey(SurgeMark.LABEL)
                && deploymentOf(view, pod)
                        .filter(deployment -> deployment.rollout().maxSurge() > 0 && !inItsOwnWay(pod, deployment))
                        .isPresent()
                && pod.spec().volumes().stream().allMatch(volume -> mountsTwice(volume, pod))
                && view.quotasIn(pod.key().namespace()).stream().allMatch(quota -> hasRoom(quota, pod));
    }

    /** With one pod in each zone, the next has no zone while the old one runs. A lone replica has nothing to lose by trying. */
    private static boolean inItsOwnWay(Pod pod, Workload deployment) {
        return deployment.replicas() > 1 && pod.spec().placement().shunsBeyondNode();
    }

    private boolean mountsTwice(Volume volume, Pod pod) {
        return switch (volume) {
            case Volume.Claim(String name) -> sharedClaim.test(new Key(pod.key().namespace(), name));
            case Volume.InlineDisk _ -> false;
            case Volume.Ephemeral _, Volume.Local _ -> true;
        };
    }

    /** Other surges will give their room back, so they only make this one wait. */
    private boolean hasRoom(Quota quota, Pod pod) {
        PodSpec next = sizes.of(pod);
        List<Pod> leaving = view.surgingIn(pod.key().namespace());
        return !quota.covers(next, pod.owner())
                || quota.hard().names().stream().allMatch(line -> {
                    Quantity charge = Quota.charge(line, next);
                    Quantity room = leaving.stream()
                            .map(other -> Quota.charge(line, other.spec()))
                            .reduce(quota.hard().orZero(line), Quantity::plus);
                    return charge.signum() <= 0
                            || quota.used().orZero(line).plus(charge).compareTo(room) <= 0;
                });
    }
}
