package dev.trimtab.lab.bench.soak;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Taint;
import dev.trimtab.lab.sandbox.ApiProxy;
import dev.trimtab.lab.sandbox.Sandbox;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Nodes;
import dev.trimtab.platform.cluster.decode.Pods;
import dev.trimtab.scaler.nodes.drain.DrainRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Follows pods and checkpoints on watches of its own, which no injected fault touches, and reads the final state. */
final class Witness {

    private final Informer<Pod> pods;
    private final Informer<Node> nodes;
    private final List<Evidence.Saved> checkpoints = Collections.synchronizedList(new ArrayList<>());
    private final Set<String> keepers = ConcurrentHashMap.newKeySet();
    private final Set<String> surged = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean gap = new AtomicBoolean();
    private final AtomicInteger fewestReady = new AtomicInteger(Shop.FEWEST_REPLICAS);
    private final AtomicInteger evictions = new AtomicInteger();
    private final AtomicInteger deletions = new AtomicInteger();
    private final AtomicInteger actions = new AtomicInteger();
    private final AtomicInteger rescales = new AtomicInteger();

    /** Waits until the workloads are up, since only a fall from there counts. */
    Witness(Sandbox sandbox, ApiProxy proxy) {
        pods = sandbox.cluster().watch(Query.all(Kind.POD).in(Shop.NAMESPACE), Pods::read);
        nodes = sandbox.cluster().watch(Query.all(Kind.NODE), Nodes::read);
        sandbox.plane().await("the workloads", () -> unsettled().isEmpty());
        notePods();
        pods.listen(_ -> notePods());
        sandbox.cluster()
                .watch(Query.named(Kind.VPA_CHECKPOINT, new Key(Shop.NAMESPACE, Shop.SIZED + "-main")), Witness::saved)
                .listen(change -> checkpoints.add(change.latest()));
        proxy.onAnswer(this::noteWrite);
    }

    boolean draining() {
        return nodes.all().stream().anyMatch(node -> node.annotations().containsKey(DrainRecord.ANNOTATION));
    }

    /** The sandbox taints and cordons nothing, so whatever there is, is the controller's. */
    List<String> markedNodes() {
        return nodes.all().stream()
                .filter(node -> node.cordoned()
                        || !node.taints().isEmpty()
                        || node.annotations().containsKey(DrainRecord.ANNOTATION))
                .map(node -> node.name()
                        + (node.cordoned() ? " cordoned " : " ")
                        + node.taints().stream().map(Taint::key).toList())
                .toList();
    }

    /** The workloads that do not have just the pods that the lowest load calls for. */
    List<String> unsettled() {
        return Stream.concat(Shop.BUDGETED.stream(), Stream.of(Shop.KEEPER, Shop.JOB, Shop.SINGLE, Shop.SLOW))
                .filter(app -> {
                    int wanted = switch (app) {
                        case Shop.KEEPER, Shop.JOB, Shop.SINGLE -> 1;
                        case Shop.SLOW -> Shop.SLOW_REPLICAS;
                        default -> Shop.FEWEST_REPLICAS;
                    };
                    return ready(app).count() != wanted || of(app).count() != wanted;
                })
                .map(app -> app + " has " + ready(app).count() + " ready pods of " + of(app).count())
                .toList();
    }

    /** Evictions, rescales and changes to nodes so far. */
    int actions() {
        return actions.get();
    }

    Evidence.Pods pods() {
        return new Evidence.Pods(fewestReady.get(), evictions.get(), deletions.get(), rescales.get(), keepers.size());
    }

    Evidence.Moves moves(int begun) {
        return new Evidence.Moves(begun, surged.size(), gap.get(), (int)
                pods.all().stream().filter(Pod::surging).count());
    }

    List<Evidence.Saved> checkpoints() {
        return List.copyOf(checkpoints);
    }

    private void notePods() {
        Stream.concat(Shop.BUDGETED.stream(), Stream.of(Shop.SLOW))
                .forEach(app -> fewestReady.accumulateAndGet((int) ready(app).count(), Math::min));
        of(Shop.KEEPER).forEach(pod -> keepers.add(pod.uid()));
        pods.all().stream().filter(Pod::surging).forEach(pod -> surged.add(pod.uid()));
        gap.compareAndSet(false, ready(Shop.SINGLE).findAny().isEmpty());
    }

    private void noteWrite(ApiProxy.Call call, int status) {
        if (!call.write() || status / 100 != 2) {
            return;
        }
        if (call.path().matches(".*/(eviction|scale|nodes/[^/]+)") && !call.dryRun()) {
            actions.incrementAndGet();
        }
        if (call.path().endsWith("/eviction") && !call.dryRun()) {
            evictions.incrementAndGet();
        } else if (call.path().endsWith("/scale")) {
            rescales.incrementAndGet();
        } else if (call.method().equals("DELETE") && call.path().contains("/pods")) {
            deletions.incrementAndGet();
        }
    }

    private Stream<Pod> of(String app) {
        return pods.all().stream().filter(pod -> app.equals(pod.labels().get("app")));
    }

    private Stream<Pod> ready(String app) {
        return of(app).filter(pod -> pod.ready() && !pod.terminating());
    }

    private static Evidence.Saved saved(JsonNode checkpoint) {
        JsonNode status = checkpoint.path("status");
        return new Evidence.Saved(
                Fields.time(status.path("firstSampleStart")),
                Fields.time(status.path("lastSampleStart")),
                status.path("totalSamplesCount").asLong());
    }
}
