package dev.trimtab.lab.sandbox.demo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Failure;
import dev.trimtab.lab.sandbox.Sandbox;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.lab.sandbox.process.Await;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.crds.Shipped;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What one example works with: the cluster, its own namespace, and a voice. */
final class ExampleContext {
    /** A step takes seconds. The rest is for a busy machine. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Sandbox sandbox;
    private final Scaler scaler;
    private final Narrator narrator;
    private final Runnable health;

    /** {@code health} throws {@link Failure} once waiting makes no more sense. */
    ExampleContext(Sandbox sandbox, Scaler scaler, Narrator narrator, Runnable health) {
        this.sandbox = sandbox;
        this.scaler = scaler;
        this.narrator = narrator;
        this.health = health;
    }

    Sandbox sandbox() {
        return sandbox;
    }

    Kube kube() {
        return sandbox.kube();
    }

    String namespace() {
        return scaler.label();
    }

    void say(String sentence) {
        narrator.stage(scaler, sentence);
    }

    void applyExample() {
        kube().apply(Shipped.file("examples/" + scaler.label() + ".yaml"));
    }

    JsonNode get(String kind, String name) {
        return kube().get(kind, namespace() + "/" + name);
    }

    /** Whether an Event about the object has this reason, and this text in its message. */
    boolean hasEvent(String kind, String name, String reason, String text) {
        return kube().events(kind, namespace() + "/" + name).stream()
                .anyMatch(event -> event.path("reason").asText().equals(reason)
                        && event.path("message").asText().contains(text));
    }

    /** Watches a kind in the namespace, and returns once no later change can be missed. */
    <T> Informer<T> watch(Kind kind, Function<JsonNode, T> decoder) {
        Informer<T> informer = sandbox.cluster().watch(Query.all(kind).in(namespace()), decoder);
        await("the watch of " + kind, informer::synced);
        return informer;
    }

    /** Every value that {@code spec.replicas} takes from now on, in the one object of a kind. */
    List<Integer> replicaCounts(Kind kind) {
        List<Integer> counts = new CopyOnWriteArrayList<>();
        watch(kind, object -> object.at("/spec/replicas").asInt()).listen(change -> counts.add(change.latest()));
        return counts;
    }

    void await(String what, BooleanSupplier condition) {
        await(what, condition::getAsBoolean, done -> done);
    }

    /** Returns the first reading that is accepted. A failure names the last one. */
    <T> T await(String what, Supplier<T> reading, Predicate<T> accepted) {
        List<T> last = new ArrayList<>();
        try {
            Await.until(what, PATIENCE, () -> {
                health.run();
                last.clear();
                last.add(reading.get());
                return accepted.test(last.getFirst());
            });
        } catch (Failure e) {
            throw last.isEmpty() || last.getFirst() instanceof Boolean
                    ? e
                    : new Failure(e.getMessage() + "; last seen: " + last.getFirst(), e);
        }
        return last.getFirst();
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new Failure(otherwise);
        }
    }
}
