package dev.trimtab.nodes.up;

import dev.trimtab.model.Pod;
import dev.trimtab.model.Resources;
import dev.trimtab.nodes.fit.Fit;
import dev.trimtab.nodes.fit.NodeInfo;
import dev.trimtab.nodes.fit.Snapshot;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Waiting pods that no rule can tell apart, so that what holds for one holds for all. */
final class PodClass {
    private final Pod sample;
    private final Fit fit;
    private final long cpuMillis;
    private final long memoryBytes;
    private final Search search;
    private final Deque<Pod> waiting = new ArrayDeque<>(1);

    private PodClass(Pod sample, Fit fit, List<NodeInfo> nodes) {
        this.sample = sample;
        this.fit = fit;
        Resources requests = sample.requests();
        cpuMillis = requests.cpuMillis();
        memoryBytes = requests.memoryBytes();
        search = new Search(fit, nodes);
    }

    /** Keeps the order of the pods. The classes look for places among the given nodes. */
    static List<PodClass> of(Collection<Pod> pods, Snapshot snapshot, List<NodeInfo> nodes) {
        Map<Fit, PodClass> classes = new LinkedHashMap<>();
        for (Pod pod : pods) {
            classes.computeIfAbsent(snapshot.fit(pod), fit -> new PodClass(pod, fit, nodes))
                    .waiting
                    .add(pod);
        }
        return new ArrayList<>(classes.values());
    }

    static List<PodClass> largestFirst(List<PodClass> classes, Template template) {
        Resources allocatable = template.node().allocatable();
        double cpu = Math.max(1, allocatable.cpuMillis());
        double memory = Math.max(1, allocatable.memoryBytes());
        List<PodClass> sorted = new ArrayList<>(classes);
        sorted.sort(Comparator.comparingDouble(pods -> -(pods.cpuMillis / cpu + pods.memoryBytes / memory)));
        return sorted;
    }

    Fit fit() {
        return fit;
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

    Search search() {
        return search;
    }

    /** Those that have no place yet. */
    Deque<Pod> waiting() {
        return waiting;
    }
}
