package dev.trimtab.tools.simulation.world;

import dev.trimtab.core.coordination.SurgeMark;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.tools.simulation.scenario.Scenario;
import dev.trimtab.tools.simulation.scenario.Scenario.Variant;
import dev.trimtab.tools.simulation.scenario.ScenarioObjects;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;

/** The simulated cluster, as the scalers' drivers see it. A pod that is deleted or evicted goes at once. */
public final class World {
    private final Store store;
    private final Storage storage = new Storage();
    private final SimulatedCloud cloud;
    private final SimulatedKubelets kubelets;
    private final Controllers controllers;
    private final Scheduler scheduler;
    private final Traffic traffic;
    private final Budgets budgets;
    private int evictions;

    public World(Scenario scenario, Variant variant, Quirks quirks) {
        store = new Store(scenario.time().firstStep(), quirks);
        variant.objects()
                .limitRanges()
                .forEach(range -> store.view.limitRanges().put(range.key(), range));
        variant.objects()
                .namespaces()
                .forEach(namespace -> store.view.namespaces().put(Key.clusterWide(namespace.name()), namespace));
        for (ScenarioObjects.Deployed deployed : variant.objects().workloads()) {
            Ref.Id id = deployed.workload().ref().id();
            store.apps.put(
                    id,
                    new App(
                            deployed,
                            scenario.loads().stream()
                                    .filter(load -> load.workload().equals(id))
                                    .toList()));
        }
        cloud = new SimulatedCloud(store, variant.pools());
        kubelets = new SimulatedKubelets(store);
        controllers = new Controllers(store, kubelets);
        scheduler = new Scheduler(store, kubelets, storage);
        traffic = new Traffic(store, kubelets);
        budgets = new Budgets(store, variant.objects().budgets());
        cloud.boot();
        settle();
        kubelets.instant = false;
    }

    public ClusterView view() {
        return store.view;
    }

    public Storage storage() {
        return storage;
    }

    public SimulatedCloud cloud() {
        return cloud;
    }

    public Collection<App> apps() {
        return store.apps.values();
    }

    public Optional<App> app(Ref.Id id) {
        return Optional.ofNullable(store.apps.get(id));
    }

    public int evictions() {
        return evictions;
    }

    public int oomKills() {
        return kubelets.oomKills;
    }

    /** Registers the webhook, and the watch that sees each pod before and after a change. */
    public void watchPods(UnaryOperator<Pod> admission, BiConsumer<Pod, Pod> changed) {
        store.admission = admission;
        store.podChanged = changed;
    }

    /** Moves the clock: nodes boot, pods become Ready, and the load of that moment is served. */
    public void advance(Instant now) {
        store.now = now;
        cloud.boot();
        store.apps.values().forEach(kubelets::tick);
        settle();
        traffic.flow();
    }

    /** Lets the controllers and the scheduler work until they have nothing left to do. */
    public void settle() {
        for (boolean busy = true; busy; ) {
            busy = false;
            for (App app : store.apps.values()) {
                if (app.changed) {
                    controllers.reconcile(app);
                    budgets.publish(app);
                    busy = true;
                }
            }
            busy |= store.worthScheduling;
            scheduler.schedule();
        }
    }

    /** What an eviction would answer. */
    public Optional<String> refusalToEvict(Pod pod) {
        return Optional.ofNullable(store.replicas.get(pod.key())).flatMap(budgets::objection);
    }

    /** Returns the refusal, or nothing if the pod has gone. */
    public Optional<String> evict(Pod pod) {
        Replica replica = store.replicas.get(pod.key());
        Optional<String> refusal = refusalToEvict(pod);
        if (replica != null && refusal.isEmpty()) {
            store.delete(replica);
            budgets.publish(replica.app);
            evictions += pod.ownedByDaemonSet() ? 0 : 1;
        }
        return refusal;
    }

    /** Takes a pod from its ReplicaSet, or gives it back. */
    public void surge(Pod given, SurgeMark mark, boolean begin) {
        Replica replica = store.of(given);
        Pod pod = replica.pod;
        Map<String, String> labels = new HashMap<>(pod.labels());
        Map<String, String> annotations = new HashMap<>(pod.annotations());
        labels.compute(SurgeMark.LABEL, (_, _) -> begin ? null : mark.hash());
        annotations.compute(Pod.SURGE, (_, _) -> begin ? mark.toString() : null);
        Key set = new Key(pod.key().namespace(), mark.replicaSet());
        store.update(
                replica,
                new Pod(
                        pod.key(),
                        pod.uid(),
                        pod.created(),
                        null,
                        Map.copyOf(labels),
                        Map.copyOf(annotations),
                        begin ? null : new Ref("apps/v1", "ReplicaSet", set, set.toString()),
                        pod.nodeName(),
                        pod.spec(),
                        pod.status()));
    }

    public void resize(Pod pod, PodSpec spec) {
        Replica replica = store.of(pod);
        kubelets.resize(replica, replica.app.shared(spec));
    }

    public void put(Node node) {
        store.put(node.name(), node);
    }
}
