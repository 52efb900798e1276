package dev.trimtab.scaler.horizontal.live;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Workload;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Discovery;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.scaler.horizontal.replicas.Evaluation;
import dev.trimtab.scaler.horizontal.replicas.Scale;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Reads and writes targets' {@code /scale}. A built-in target is read from the view, with no call. */
public final class Scales {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final int ATTEMPTS = 5;

    /** A count that we wrote while the view showed this generation of the workload. */
    private record Pending(Ref target, long generation, int replicas) {}

    private final Cluster cluster;
    private final Writes writes;
    private final Map<Ref.Id, Pending> pending = new ConcurrentHashMap<>();

    /** By target, the count that we are writing or have written, until its watch event comes. */
    private final Map<Ref.Id, Integer> awaited = new ConcurrentHashMap<>();

    public Scales(Cluster cluster, Writes writes) {
        this.cluster = cluster;
        this.writes = writes;
    }

    /** Throws {@link Failure} with the cause. */
    Scale read(Autoscaler autoscaler) {
        Ref target = autoscaler.target();
        if (autoscaler.builtInTarget().isEmpty()) {
            Kind kind = kind(autoscaler);
            Reply reply = get(kind, target.key());
            if (!reply.ok()) {
                throw new Failure("the scale of " + target + " cannot be read: " + reply.problem());
            }
            JsonNode scale = reply.body();
            return new Scale(
                    kind.ref(target.key(), Fields.uid(scale)),
                    scale.at("/spec/replicas").asInt(),
                    scale.at("/status/replicas").asInt(),
                    scale.at("/status/selector").asText(""));
        }
        Workload workload = cluster.view()
                .workload(target.id())
                .orElseThrow(() ->
                        new Failure(kind(autoscaler) + " \"" + target.key().name() + "\" not found"));
        Pending written = pending.get(autoscaler.ref().id());
        if (written != null
                && written.target().equals(workload.ref())
                && workload.generation() <= written.generation()) {
            return Scale.of(workload).withReplicas(written.replicas());
        }
        forget(autoscaler.ref().id());
        return Scale.of(workload);
    }

    /**
     * Writes only while the target still has the count that the decision was based on. Its status changes all the
     * time, so a conflict alone is tried again.
     *
     * @return empty if the count has changed, and the decision is void
     */
    Optional<WriteResult> write(Autoscaler autoscaler, Evaluation.Rescale rescale) {
        Optional<String> refusal = writes.refusal();
        if (refusal.isPresent()) {
            return refusal.map(WriteResult.Withheld::new);
        }
        Kind kind = kind(autoscaler);
        Ref target = rescale.target();
        Optional<Long> generation = cluster.view().workload(target.id()).map(Workload::generation);
        for (int attempt = 1; ; attempt++) {
            Reply current = get(kind, target.key());
            if (!current.ok()) {
                return Optional.of(new WriteResult.Failed(current));
            }
            if (!Fields.uid(current.body()).equals(target.uid())
                    || current.body().at("/spec/replicas").asInt() != rescale.from()) {
                return Optional.empty();
            }
            generation.ifPresent(_ -> awaited.put(target.id(), rescale.to()));
            WriteResult outcome =
                    writes.scale(kind, target.key(), rescale.to(), Fields.resourceVersion(current.body()));
            if (outcome.done()) {
                generation.ifPresent(
                        seen -> pending.put(autoscaler.ref().id(), new Pending(target, seen, rescale.to())));
            } else {
                awaited.remove(target.id());
            }
            if (!outcome.failedWith(409) || attempt == ATTEMPTS) {
                return Optional.of(outcome);
            }
        }
    }

    /** Whether a change of a workload's replicas is our own write coming back. Asked once for each change. */
    public boolean isEcho(Workload workload) {
        return Objects.equals(awaited.remove(workload.ref().id()), workload.replicas());
    }

    void forget(Ref.Id autoscaler) {
        pending.remove(autoscaler);
    }

    private Reply get(Kind kind, Key key) {
        return cluster.api().get(kind.path(key) + "/scale", TIMEOUT);
    }

    private Kind kind(Autoscaler autoscaler) {
        return autoscaler.builtInTarget().map(Kind::of).orElseGet(() -> {
            Ref target = autoscaler.target();
            Discovery.Served served = cluster.discovery()
                    .find(target.group(), target.kind())
                    .orElseThrow(() -> new Failure(
                            "no matches for kind \"" + target.kind() + "\" in group \"" + target.group() + "\""));
            if (!served.namespaced()) {
                throw new Failure(
                        served.kind() + " are not namespaced, and a target must be in its autoscaler's namespace");
            }
            return served.kind();
        });
    }
}
