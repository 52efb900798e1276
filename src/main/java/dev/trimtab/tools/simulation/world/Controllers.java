package dev.trimtab.tools.simulation.world;

import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Placement;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Table;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The controllers of Deployments, ReplicaSets, StatefulSets and DaemonSets. */
record Controllers(Store store, SimulatedKubelets kubelets) {
    void reconcile(App app) {
        app.changed = false;
        if (app.is(WorkloadKind.DAEMON_SET)) {
            coverNodes(app);
        } else {
            keepReplicas(app);
        }
        publish(app);
    }

    private void keepReplicas(App app) {
        List<Replica> current = select(app, true);
        if (current.size() > app.replicas) {
            leastValuedFirst(app, current)
                    .subList(0, current.size() - app.replicas)
                    .forEach(store::delete);
        }
        int surge = app.deployed.surge().roundedUp(app.replicas);
        retireOld(app, Math.max(surge == 0 ? 1 : 0, app.deployed.unavailable().roundedDown(app.replicas)));
        int missing = Math.min(
                app.replicas - current.size(),
                app.replicas + surge - app.owned().size());
        if (missing > 0) {
            Workload owner = publish(app);
            IntStream.range(0, missing).forEach(_ -> store.create(app, owner, ""));
        }
    }

    private void coverNodes(App app) {
        Placement placement = app.template.spec().placement();
        List<String> nodes = store.view.nodes().all().stream()
                .filter(node -> placement.selects(node.name(), node.labels()))
                .filter(node -> node.taints().stream().noneMatch(placement::keptOffBy))
                .map(Node::name)
                .sorted()
                .toList();
        retireOld(app, 1);
        Set<String> covered =
                app.pods.stream().map(replica -> replica.pod.nodeName()).collect(Collectors.toSet());
        Workload owner = publish(app);
        nodes.stream()
                .filter(node -> !covered.contains(node))
                .forEach(node -> kubelets.start(store.create(app, owner, node), node));
        app.replicas = app.pods.size();
    }

    private void retireOld(App app, int unavailable) {
        int spare = app.ownedAndReady() - (app.replicas - unavailable);
        for (Replica old : leastValuedFirst(app, select(app, false))) {
            if (!old.pod.ready() || spare-- > 0) {
                store.delete(old);
            }
        }
    }

    private static List<Replica> select(App app, boolean current) {
        return app.owned().stream()
                .filter(replica -> (replica.revision == app.revision) == current)
                .toList();
    }

    /** A ReplicaSet gives up pods without a node, then unready ones, then those that crowd a node, then the newest. */
    private static List<Replica> leastValuedFirst(App app, List<Replica> pods) {
        if (app.is(WorkloadKind.STATEFUL_SET) || pods.isEmpty()) {
            return pods.reversed();
        }
        Map<String, Integer> crowds = new HashMap<>();
        app.pods.forEach(replica -> crowds.merge(replica.pod.nodeName(), 1, Integer::sum));
        return pods.reversed().stream()
                .sorted(Comparator.<Replica, Boolean>comparing(replica -> replica.pod.bound())
                        .thenComparing(replica -> replica.pod.ready())
                        .thenComparingInt(replica -> -crowds.getOrDefault(replica.pod.nodeName(), 0)))
                .toList();
    }

    /** Writes the workload and its ReplicaSets to the view, and returns the one that owns new pods. */
    private Workload publish(App app) {
        Workload given = app.deployed.workload();
        Workload workload = new Workload(
                app.ref(),
                app.revision,
                null,
                given.labels(),
                given.annotations(),
                given.selector(),
                app.replicas,
                app.owned().size(),
                app.ownedAndReady(),
                app.is(WorkloadKind.DEPLOYMENT)
                        ? new Workload.Rollout(app.deployed.surge().roundedUp(app.replicas), Duration.ZERO)
                        : Workload.Rollout.WITHOUT_SURGE,
                app.template);
        store.view
                .workloads(WorkloadKind.named(app.ref().kind()).orElseThrow())
                .put(app.ref().key(), workload);
        if (!app.is(WorkloadKind.DEPLOYMENT)) {
            return workload;
        }
        Table<Workload> sets = store.view.workloads(WorkloadKind.REPLICA_SET);
        Workload newest = workload;
        for (int revision = 1; revision <= app.revision; revision++) {
            Key key = new Key(app.ref().key().namespace(), app.ref().key().name() + "-r" + revision);
            int pods = 0;
            int ready = 0;
            for (Replica replica : app.owned()) {
                pods += replica.revision == revision ? 1 : 0;
                ready += replica.revision == revision && replica.pod.ready() ? 1 : 0;
            }
            boolean current = revision == app.revision;
            newest = new Workload(
                    new Ref("apps/v1", "ReplicaSet", key, key.toString()),
                    1,
                    app.ref(),
                    Map.of(),
                    Map.of(),
                    given.selector(),
                    current && pods == app.owned().size() ? app.replicas : pods,
                    pods,
                    ready,
                    Workload.Rollout.WITHOUT_SURGE,
                    sets.get(key).map(Workload::template).orElse(app.template));
            sets.put(key, current || pods > 0 ? newest : null);
        }
        return newest;
    }
}
