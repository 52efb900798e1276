package dev.trimtab.scaler.nodes.provider.clusterapi;

import com.google.common.primitives.Longs;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A group with its Machines, and what Cluster API would do if its replicas were lowered.
 *
 * <p>Cluster API removes marked Machines first, and picks among several as it likes. So lowering removes the Machine
 * that we mean only if the count is settled and no other Machine has a mark that is still waiting to be used.
 *
 * @param sets a MachineDeployment's MachineSets
 */
record GroupMachines(Scalable group, List<Scalable> sets, List<Machine> machines) {
    private static final String REVISION = "machinedeployment.clusters.x-k8s.io/revision";

    /** By this, a MachinePool's owner vouches for an infrastructure provider that we know nothing of. */
    private static final String HONOURS_MARKS = "trimtab.dev/honors-delete-machine";

    /** The Machines that Cluster API has not begun to delete. */
    List<Machine> live() {
        return machines.stream().filter(machine -> !machine.deleting()).toList();
    }

    /** The live Machines for which replicas have been lowered already. */
    List<Machine> leaving() {
        List<Machine> live = live();
        return live.stream()
                .filter(machine -> machine.mark() != null)
                // Each of our marks names a lower size than the one before it, and only the last can be unused.
                .sorted(Comparator.comparingInt(machine ->
                        -DeleteMark.of(machine).map(DeleteMark::replicas).orElse(-1)))
                .filter(machine -> DeleteMark.of(machine)
                        .map(mark -> mark.replicas() >= group.target())
                        .orElse(true))
                .limit(Math.max(0, live.size() - group.target()))
                .toList();
    }

    /** The live Machines that have a mark, but for which replicas have not been lowered. */
    List<Machine> markedInVain() {
        List<Machine> leaving = leaving();
        return live().stream()
                .filter(machine -> machine.mark() != null && !leaving.contains(machine))
                .toList();
    }

    /** A MachinePool's instances that no Machine describes. */
    List<String> bareInstances() {
        Set<String> described = machines.stream()
                .map(machine -> NodeMatcher.comparable(machine.providerId()))
                .collect(Collectors.toSet());
        return group.providerIds().stream()
                .filter(id -> !described.contains(NodeMatcher.comparable(id)))
                .distinct()
                .toList();
    }

    /** How many machines exist and are to stay. */
    int staying() {
        return live().size() - leaving().size() + bareInstances().size();
    }

    /** Why lowering the replicas now could remove another machine than the one meant, if that is known. */
    Optional<String> hold(@Nullable Machine meant) {
        if (group.paused()) {
            return Optional.of("it is paused");
        }
        if (rollingOut()) {
            return Optional.of("it is rolling out, and an older MachineSet still has replicas");
        }
        if (!bareInstances().isEmpty()) {
            return Optional.of("its instance " + bareInstances().getFirst()
                    + " has no Machine, so there is no way to say which instance should go");
        }
        if (!honoursMarks() && live().size() > 1) {
            return Optional.of(
                    "its infrastructure provider picks the machine to remove, and is not known to pick the one that is marked; if it does, annotate the MachinePool "
                            + HONOURS_MARKS + "=true");
        }
        if (staying() > group.target()) {
            return Optional.of("it has " + staying() + " Machines for " + group.target()
                    + " replicas, and Cluster API is choosing which to remove");
        }
        return markedInVain().stream()
                .filter(machine -> !machine.equals(meant))
                .findFirst()
                .map(machine -> "Machine " + machine.key() + " has the " + Machine.DELETE_ANNOTATION
                        + " annotation, and would be removed first");
    }

    /** Our marks for which replicas were lowered, and that are left over because Cluster API took another Machine. */
    boolean passedOver() {
        return markedInVain().stream()
                .flatMap(machine -> DeleteMark.of(machine).stream())
                .anyMatch(mark -> mark.replicas() == group.target());
    }

    /** A MachineSet is shrunk by Cluster API itself, and a MachinePool by its provider. */
    private boolean honoursMarks() {
        return !group.kind().kind().equals(Scalable.POOL)
                || group.infrastructure().kind().equals("AzureMachinePool")
                || "true".equals(group.annotations().get(HONOURS_MARKS));
    }

    private boolean rollingOut() {
        List<Scalable> populated = sets.stream()
                .filter(set -> set.target() > 0 || set.observedReplicas() > 0)
                .toList();
        return populated.size() > 1 || populated.stream().anyMatch(set -> revision(set) < revision(group));
    }

    private static long revision(Scalable scalable) {
        return Objects.requireNonNullElse(Longs.tryParse(scalable.annotations().getOrDefault(REVISION, "")), 0L);
    }
}
