package dev.trimtab.tools.simulation.world;

import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.Taint;
import dev.trimtab.core.scheduling.NodeInfo;
import dev.trimtab.core.scheduling.PodFit;
import dev.trimtab.core.scheduling.Snapshot;
import dev.trimtab.core.scheduling.storage.Storage;
import java.util.Comparator;
import java.util.List;

/** Filters by the node scaler's rules of fit, and scores as kube-scheduler does by default: the emptiest node wins. */
record Scheduler(Store store, SimulatedKubelets kubelets, Storage storage) {
    private static final Comparator<Pod> QUEUE = Comparator.<Pod>comparingInt(
                    pod -> -pod.spec().priority())
            .thenComparing(Pod::created)
            .thenComparing(Pod::key);

    void schedule() {
        List<Pod> waiting = store.worthScheduling ? store.view.unboundPods() : List.of();
        if (!waiting.isEmpty()) {
            Snapshot snapshot = Snapshot.of(store.view, storage);
            List<NodeInfo> nodes = snapshot.nodes();
            waiting.stream().sorted(QUEUE).forEach(pod -> place(store.of(pod), snapshot, nodes));
        }
        store.worthScheduling = false;
    }

    private void place(Replica replica, Snapshot snapshot, List<NodeInfo> nodes) {
        Pod pod = replica.pod;
        PodFit fit = snapshot.fit(pod);
        NodeInfo best = null;
        double least = Double.MAX_VALUE;
        for (NodeInfo node : nodes) {
            double penalty = penalty(replica, node);
            if ((best == null || penalty < least)
                    && fit.on(node) == null
                    && !store.quirks.refuses().test(pod, node.node())) {
                best = node;
                least = penalty;
            }
        }
        if (best != null) {
            snapshot.place(pod, best);
            kubelets.start(replica, best.name());
        } else if (!pod.unschedulable()) {
            Condition refused = new Condition("False", "Unschedulable", "", store.now);
            store.update(
                    replica,
                    pod.withStatus(
                            new PodStatus(PodStatus.Phase.PENDING, null, null, refused, null, null, "", List.of())));
        }
    }

    private static double penalty(Replica replica, NodeInfo node) {

        double penalty = (double) (node.requestedCpuMillis() + replica.cpuMillis) / (double) node.allocatableCpuMillis()
                + (double) (node.requestedMemoryBytes() + replica.memoryBytes) / (double) node.allocatableMemoryBytes();
        for (Taint taint : node.node().taints()) {
            // More than any difference in fullness.
            penalty += replica.pod.spec().placement().tolerates(taint) ? 0 : 3;
        }
        return penalty;
    }
}
