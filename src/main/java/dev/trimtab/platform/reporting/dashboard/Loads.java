package dev.trimtab.platform.reporting.dashboard;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.collect.EvictingQueue;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.PodUsage;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import java.time.Instant;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Samples the view: requested against used, for the cluster and for each topmost workload. */
final class Loads {
    /** Up to 3 KiB each. Further workloads are listed without a history. */
    static final int WORKLOADS_WITH_HISTORY = 2_000;

    private final ClusterView view;
    private final ChartHistory cluster = new ChartHistory(6);
    private final Queue<Instant> times = EvictingQueue.create(ChartHistory.POINTS);
    private final Map<Ref.Id, ChartHistory> histories = new HashMap<>();
    private volatile Map<Ref.Id, Load> latest = Map.of();

    Loads(ClusterView view) {
        this.view = view;
    }

    synchronized void sample(Instant now) {
        Map<Key, PodUsage> usage = view.usage().pods();
        IdentityHashMap<PodSpec, Resources> requests = new IdentityHashMap<>();
        // The view has one instance of each owner.
        IdentityHashMap<Ref, Load> byController = new IdentityHashMap<>();
        Map<Ref.Id, Load> byWorkload = new HashMap<>();
        Load all = new Load();
        for (Pod pod : view.pods().all()) {
            if (pod.finished()) {
                continue;
            }
            Resources requested = requests.computeIfAbsent(pod.spec(), PodSpec::requests);
            PodUsage used = usage.get(pod.key());
            if (pod.bound()) {
                all.add(pod, requested, used);
            }
            Ref owner = pod.owner();
            if (owner != null && !pod.terminating() && !pod.mirror()) {
                byController
                        .computeIfAbsent(
                                owner,
                                _ -> byWorkload.computeIfAbsent(
                                        view.ownersOf(pod).getLast().id(), _ -> new Load()))
                        .add(pod, requested, used);
            }
        }
        List<Node> nodes = view.nodes().all();
        times.add(now);
        cluster.add(
                all.cpuUsed,
                all.cpuRequested,
                allocatable(nodes, amounts -> amounts.cpuMillis() / 1000.0),
                all.memoryUsed,
                all.memoryRequested,
                allocatable(nodes, Resources::memoryBytes));
        histories.keySet().stream()
                .filter(id -> view.workload(id).isPresent())
                .forEach(id -> byWorkload.computeIfAbsent(id, _ -> new Load()));
        histories.keySet().retainAll(byWorkload.keySet());
        byWorkload.forEach((id, load) -> {
            ChartHistory history = histories.size() < WORKLOADS_WITH_HISTORY
                    ? histories.computeIfAbsent(id, _ -> new ChartHistory(6))
                    : histories.get(id);
            if (history != null) {
                history.add(
                        load.cpuUsed, load.cpuRequested, load.memoryUsed, load.memoryRequested, load.pods, load.ready);
            }
        });
        latest = byWorkload;
    }

    /** Used, requested and allocatable: CPU, then memory. */
    synchronized ArrayNode cluster() {
        return cluster.columns(List.copyOf(times));
    }

    /** CPU used and requested, memory used and requested, pods and ready pods. */
    synchronized ArrayNode historyOf(Ref.Id workload) {
        return histories.getOrDefault(workload, new ChartHistory(6)).columns(List.copyOf(times));
    }

    Map<Ref.Id, Load> latest() {
        return latest;
    }

    private static double allocatable(List<Node> nodes, ToDoubleFunction<Resources> amount) {
        return nodes.isEmpty()
                ? Double.NaN
                : nodes.stream().map(Node::allocatable).mapToDouble(amount).sum();
    }

    /** What a set of pods requests and uses, in cores and bytes. Usage is NaN while none of them has a sample. */
    static final class Load {
        int pods;
        int ready;
        double cpuRequested;
        double memoryRequested;
        double cpuUsed = Double.NaN;
        double memoryUsed = Double.NaN;

        void add(Pod pod, Resources requests, @Nullable PodUsage usage) {
            pods++;
            ready += pod.ready() ? 1 : 0;
            cpuRequested += requests.cpuMillis() / 1000.0;
            memoryRequested += requests.memoryBytes();
            for (PodUsage.ContainerUsage container :
                    usage == null ? List.<PodUsage.ContainerUsage>of() : usage.containers()) {
                cpuUsed = plus(cpuUsed, container.cpuMillis() / 1000.0);
                memoryUsed = plus(memoryUsed, (double) container.memoryBytes());
            }
        }

        private static double plus(double sum, double measured) {
            if (measured < 0) {
                return sum;
            }
            return Double.isNaN(sum) ? measured : sum + measured;
        }
    }
}
