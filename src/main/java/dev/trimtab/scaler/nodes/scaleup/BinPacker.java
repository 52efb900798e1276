package dev.trimtab.scaler.nodes.scaleup;

import dev.trimtab.core.model.Pod;
import dev.trimtab.core.scheduling.NodeInfo;
import dev.trimtab.core.scheduling.PodFit;
import dev.trimtab.core.scheduling.Snapshot;
import java.util.ArrayList;
import java.util.List;

/** Bin-packing: first fit, largest class first, on copies of one group's template. */
final class BinPacker {
    private BinPacker() {}

    /** What at most so many new nodes would serve. Leaves the snapshot and the classes as they were. */
    static ExpansionOption estimate(GroupCandidate group, List<PodClass> classes, int mostNodes, Snapshot snapshot) {
        List<NodeInfo> opened = new ArrayList<>();
        int nodes = 0;
        int placed = 0;
        long cpuMillis = 0;
        long memoryBytes = 0;
        snapshot.fork();
        for (PodClass pods : PodClass.largestFirst(classes, group.template())) {
            FirstFit search = new FirstFit(pods.fit(), opened);
            for (Pod pod : pods.waiting()) {
                NodeInfo node = search.next();
                if (node == null && nodes < mostNodes && open(group, pods.fit(), opened, snapshot)) {
                    nodes++;
                    node = opened.getLast();
                }
                if (node == null) {
                    break;
                }
                snapshot.place(pod, node);
                placed++;
                cpuMillis += pods.cpuMillis();
                memoryBytes += pods.memoryBytes();
            }
        }
        snapshot.revert();
        return new ExpansionOption(group, Math.max(nodes, group.step()), placed, cpuMillis, memoryBytes);
    }

    private static boolean open(GroupCandidate group, PodFit fit, List<NodeInfo> opened, Snapshot snapshot) {
        snapshot.fork();
        NodeInfo node = group.addNext(snapshot, opened.size());
        if (fit.on(node) != null) {
            snapshot.revert();
            return false;
        }
        snapshot.commit();
        opened.add(node);
        return true;
    }
}
