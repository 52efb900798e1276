package dev.trimtab.scaler.nodes.scaleup;

import dev.trimtab.core.model.Placement;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.scheduling.NodeInfo;
import dev.trimtab.core.scheduling.PodFit;
import dev.trimtab.core.scheduling.Snapshot;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/** Waiting pods that no rule can tell apart, so that what holds for one holds for all. */
final class PodClass {
    private final Pod sample;
    private final PodFit fit;
    private final long cpuMillis;
    private final long memoryBytes;
    private final FirstFit search;
    private final Deque<Pod> waiting;

    private PodClass(List<Pod> pods, Snapshot snapshot, List<NodeInfo> nodes) {
        waiting = new ArrayDeque<>(pods);
        sample = pods.getFirst();
        fit = snapshot.fit(sample);
        Resources requests = sample.requests();
        cpuMillis = requests.cpuMillis();
        memoryBytes = requests.memoryBytes();
        search = new FirstFit(fit, nodes);
    }

    /** Keeps the order of the pods. The classes look for places among the given nodes. */
    static List<PodClass> of(Collection<Pod> pods, Snapshot snapshot, List<NodeInfo> nodes) {
        List<PodClass> classes = new ArrayList<>();
        snapshot.classes(pods).forEach(alike -> classes.add(new PodClass(alike, snapshot, nodes)));
        return classes;
    }

    static List<PodClass> largestFirst(List<PodClass> classes, NodeTemplate template) {
        Resources allocatable = template.node().allocatable();
        double cpu = Math.max(1, allocatable.cpuMillis());
        double memory = Math.max(1, allocatable.memoryBytes());
        List<PodClass> sorted = new ArrayList<>(classes);
        sorted.sort(Comparator.comparingDouble(pods -> -(pods.cpuMillis / cpu + pods.memoryBytes / memory)));
        return sorted;
    }

    PodFit fit() {
        return fit;
    }

    boolean dependsOnTopology() {
        Placement placement = sample.spec().placement();
        return !placement.spread().isEmpty() || !placement.affinity().isEmpty() || placement.shunsBeyondNode();
    }

    int priority() {
        return sample.spec().priority();
    }

    long cpuMillis() {
        return cpuMillis;
    }

    long memoryBytes() {
        return memoryBytes;
    }

    FirstFit search() {
        return search;
    }

    /** Those that have no place yet. */
    Deque<Pod> waiting() {
        return waiting;
    }
}
