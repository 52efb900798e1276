package dev.trimtab.tools.simulation.world;

import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.PodUsage;
import dev.trimtab.core.model.Usage;
import dev.trimtab.tools.simulation.scenario.ContainerLoad;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Spreads each workload's load evenly over its Ready pods, and serves the result as the metrics API would. */
record Traffic(Store store, SimulatedKubelets kubelets) {
    private static final Duration WINDOW = Duration.ofSeconds(15);

    /** What one container of each Ready pod is asked for. */
    private record Share(String container, long cpuMillis, long memoryBytes) {}

    void flow() {
        Map<Key, PodUsage> usage = HashMap.newHashMap(store.replicas.size());
        store.apps.values().forEach(app -> app.sample = flow(app, usage));
        store.view.usage(new Usage(store.now, usage, null));
    }

    private App.Sample flow(App app, Map<Key, PodUsage> usage) {
        long second = store.now.getEpochSecond();
        int ready = app.ready();
        // A workload whose pods are all down still has work to do.
        int working = Math.max(ready, Math.min(1, app.replicas));
        double demand = 0;
        double memory = 0;
        List<Share> shares = new ArrayList<>(app.loads.size());
        for (ContainerLoad load : app.loads) {
            double millis =
                    1000 * (load.cpu().at(second) + working * load.podCpu().at(second));
            double bytes = load.memory().at(second) + working * load.podMemory().at(second);
            demand += millis;
            memory += bytes;
            shares.add(new Share(
                    load.container(), Math.round(millis / Math.max(1, ready)), Math.round(bytes / Math.max(1, ready))));
        }
        int pending = 0;
        long serving = 0;
        long requested = 0;
        long memoryRequested = 0;
        for (Replica replica : app.pods) {
            if (replica.pod.ready()) {
                usage.put(replica.pod.key(), new PodUsage(replica.pod.key(), store.now, WINDOW, use(replica, shares)));
            }
            boolean bound = replica.pod.bound();
            pending += bound ? 0 : 1;
            serving += replica.pod.ready() ? replica.cpuMillis : 0;
            requested += bound ? replica.cpuMillis : 0;
            memoryRequested += bound ? replica.memoryBytes : 0;
        }
        return new App.Sample(app.pods.size(), ready, pending, demand, serving, requested, memory, memoryRequested);
    }

    private List<PodUsage.ContainerUsage> use(Replica replica, List<Share> shares) {
        List<PodUsage.ContainerUsage> used = new ArrayList<>(2);
        for (Container container : replica.running.running()) {
            long cpu = 0;
            long memory = 0;
            for (Share share : shares) {
                if (share.container().equals(container.name())) {
                    cpu = within(share.cpuMillis(), container.limits().cpuMillis());
                    memory = within(share.memoryBytes(), container.limits().memoryBytes());
                    if (memory < share.memoryBytes()) {
                        kubelets.outOfMemory(replica, container.name());
                    }
                }
            }
            used.add(new PodUsage.ContainerUsage(container.name(), cpu, memory));
        }
        return used;
    }

    private static long within(long wanted, long limit) {
        return limit > 0 ? Math.min(wanted, limit) : wanted;
    }
}
