package dev.trimtab.tools.simulation.world;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodDefaults;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The API server's part: the clock, admission, and every write of a pod or node. */
final class Store {
    private static final int MOST_PODS = 150_000;

    final ClusterView view = new ClusterView();
    final Map<Ref.Id, App> apps = new LinkedHashMap<>();
    final Map<Key, Replica> replicas = new HashMap<>();
    UnaryOperator<Pod> admission = UnaryOperator.identity();
    BiConsumer<Pod, Pod> podChanged = (_, _) -> {};
    Instant now;
    /** Whether the scheduler could come to another answer than last time. */
    boolean worthScheduling = true;

    final Quirks quirks;

    /** Replicas share their labels, as in the controller's view. Snapshots are quick only then. */
    private final Interner<Map<String, String>> labels = Interners.newWeakInterner();

    Store(Instant now, Quirks quirks) {
        this.quirks = quirks;
        this.now = now;
    }

    Replica create(App app, Workload owner, String node) {
        if (replicas.size() >= MOST_PODS) {
            throw new BadInput("the scenario reaches " + MOST_PODS + " pods with " + app.ref() + ", which is the most");
        }
        String name =
                app.ref().key().name() + "-" + app.ref().kind().substring(0, 2).toLowerCase(Locale.ROOT) + ++app.serial;
        Pod blank = owner.newPod(name, now);
        Pod pod = admission.apply(new Pod(
                blank.key(),
                blank.key().toString(),
                now,
                null,
                labels.intern(app.labels()),
                blank.annotations(),
                blank.owner(),
                node,
                PodDefaults.in(view, blank.key().namespace()).applyTo(blank.spec()),
                blank.status()));
        pod = pod.withSpec(app.shared(pod.spec()));
        Replica replica = new Replica(app, pod);
        app.pods.add(replica);
        replicas.put(pod.key(), replica);
        update(replica, pod);
        return replica;
    }

    void update(Replica replica, Pod pod) {
        Pod before = replica.pod;
        replica.pod = pod;
        view.pods().put(pod.key(), pod);
        replica.app.changed = true;
        worthScheduling = true;
        podChanged.accept(before, pod);
    }

    void delete(Replica replica) {
        replica.app.pods.remove(replica);
        replicas.remove(replica.pod.key());
        view.pods().put(replica.pod.key(), null);
        replica.app.changed = true;
        worthScheduling = true;
    }

    Replica of(Pod pod) {
        return requireNonNull(replicas.get(pod.key()));
    }

    /** A null removes the node, with its pods. */
    void put(String name, @Nullable Node node) {
        view.nodes().put(Key.clusterWide(name), node);
        if (node == null) {
            view.podsOn(name).forEach(pod -> delete(of(pod)));
        }
        apps.values().forEach(app -> app.changed |= app.is(WorkloadKind.DAEMON_SET));
        worthScheduling = true;
    }
}
