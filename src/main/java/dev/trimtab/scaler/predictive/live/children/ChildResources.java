package dev.trimtab.scaler.predictive.live.children;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.actuation.Ownership;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.predictive.publishing.PredictiveReason;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.Ignore;
import io.javaoperatorsdk.operator.processing.dependent.AbstractDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.CRUDBulkDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.Matcher;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.GenericKubernetesResourceMatcher;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An owner's children of one kind, as a dependent resource of the operator SDK, which decides what is created, updated and
 * deleted. The writes go through {@link Writes}. A child that may have changed is read afresh, so that a late watch never
 * causes one. It serves for one reconciliation.
 */
@Ignore
public final class ChildResources<R extends HasMetadata, P extends HasMetadata> extends AbstractDependentResource<R, P>
        implements CRUDBulkDependentResource<R, P, String> {
    /** Detects a field that was removed from the desired object, which matching cannot. */
    private static final String DESIRED_DIGEST = "trimtab.dev/wish";

    private final Reconciliation run;
    private final Kind kind;
    private final Class<R> type;
    private final Map<String, R> desired = new LinkedHashMap<>();
    private final Map<String, JsonNode> stored = new HashMap<>();

    public ChildResources(Reconciliation run, Kind kind, Class<R> type, List<R> wanted) {
        this.run = run;
        this.kind = kind;
        this.type = type;
        for (R child : wanted) {
            child.getMetadata()
                    .getAnnotations()
                    .put(
                            DESIRED_DIGEST,
                            Hashing.murmur3_128()
                                    .hashString(Json.tree(child).toString(), UTF_8)
                                    .toString());
            desired.put(child.getMetadata().getName(), child);
        }
    }

    /** For when the operator has stopped: makes the children that exist what is desired. */
    public void overwrite() {
        read().forEach((name, _) -> patch(requireNonNull(desired.get(name))));
    }

    /** Only Estimators and FittingJobs come and go with an owner's spec. Other children may hold data, and are never deleted. */
    @Override
    public Map<String, R> getSecondaryResources(P primary, Context<P> context) {
        Map<String, R> surplus = new HashMap<>();
        if (kind.equals(PredictiveKinds.ESTIMATOR) || kind.equals(PredictiveKinds.FITTING_JOB)) {
            run.children.of(kind, run.owner).stream()
                    .filter(child -> !child.deleting()
                            && !desired.containsKey(child.key().name()))
                    .forEach(child -> surplus.put(child.key().name(), identityOf(child.ref())));
        }
        surplus.putAll(read());
        return surplus;
    }

    @Override
    public Map<String, R> desiredResources(P primary, Context<P> context) {
        return desired;
    }

    @Override
    public Matcher.Result<R> match(R actual, R wanted, P primary, Context<P> context) {
        JsonNode json = requireNonNull(stored.get(wanted.getMetadata().getName()));
        boolean matched =
                GenericKubernetesResourceMatcher.match(wanted, actual, context).matched()
                        && noListHasGrown(content(wanted), json);
        if (matched) {
            run.children.markCurrent(kind, json, digestOf(wanted));
        }
        return Matcher.Result.computed(matched, wanted);
    }

    @Override
    public Matcher.Result<R> match(R actual, P primary, Context<P> context) {
        return match(actual, requireNonNull(desired.get(actual.getMetadata().getName())), primary, context);
    }

    @Override
    public R create(R wanted, P primary, Context<P> context) {
        return written("created", wanted, run.writes.create(kind, wanted));
    }

    @Override
    public R update(R actual, R wanted, P primary, Context<P> context) {
        return patch(wanted);
    }

    @Override
    public void deleteTargetResource(P primary, R child, String name, Context<P> context) {
        WriteResult result =
                run.writes.delete(kind, keyOf(name), child.getMetadata().getUid());
        if (result.done()) {
            run.changed("deleted", kind, name);
        } else if (!result.failedWith(404)) {
            failed("delete", name, result.problem());
        }
    }

    @Override
    public Class<R> resourceType() {
        return type;
    }

    @Override
    protected Optional<R> selectTargetSecondaryResource(Set<R> candidates, P primary, Context<P> context) {
        throw new IllegalStateException("a bulk resource has no single target");
    }

    @Override
    protected void onCreated(P primary, R created, Context<P> context) {}

    @Override
    protected void onUpdated(P primary, R updated, R actual, Context<P> context) {}

    /** Returns the children that exist. Those that are current, or must not be written, are no longer desired afterwards. */
    private Map<String, R> read() {
        Map<String, R> found = new HashMap<>();
        desired.entrySet().removeIf(child -> {
            String name = child.getKey();
            if (run.children.isCurrent(kind, keyOf(name), digestOf(child.getValue()))) {
                return true;
            }
            Reply reply = run.api.get(kind, keyOf(name));
            if (reply.ok() && Ownership.holds(run.owner, reply.body())) {
                stored.put(name, reply.body());
                found.put(name, bind(reply.body()));
                return false;
            }
            if (reply.ok()) {
                run.problem(
                        PredictiveReason.NAME_TAKEN,
                        new Ref.Id(kind.kind(), keyOf(name)) + " exists and does not belong to this " + run.owner.kind()
                                + ", so it is left alone");
            } else if (!reply.notFound()) {
                failed("write", name, reply.problem());
            }
            return !reply.notFound();
        });
        return found;
    }

    /** Replaces the content, adds to labels and annotations, and fails if the child has changed since it was read. */
    private R patch(R wanted) {
        String name = wanted.getMetadata().getName();
        JsonNode before = requireNonNull(stored.get(name));
        ObjectNode content = content(wanted);
        // A Role without rules is written without the field.
        List<String> owned = Stream.concat(content.propertyStream().map(Map.Entry::getKey), Stream.of("rules"))
                .toList();
        ObjectNode patch = Patch.difference(before.<ObjectNode>deepCopy().retain(owned), content);
        patch.set(
                "metadata",
                Json.tree(wanted.getMetadata()
                        .edit()
                        .withResourceVersion(Fields.resourceVersion(before))
                        .build()));
        return written("updated", wanted, run.writes.patch(kind, keyOf(name), Patch.merge(patch)));
    }

    private R written(String verb, R wanted, WriteResult result) {
        String name = wanted.getMetadata().getName();
        if (result instanceof WriteResult.Done(JsonNode after)) {
            run.children.markCurrent(kind, after, digestOf(wanted));
            // The API server respells quantities, so a write may turn out to change nothing.
            if (!Fields.resourceVersion(after)
                    .equals(Fields.resourceVersion(stored.getOrDefault(name, Json.object())))) {
                run.changed(verb, kind, name);
            }
        } else {
            failed("write", name, result.problem());
        }
        return wanted;
    }

    private void failed(String verb, String name, String problem) {
        run.problem(
                PredictiveReason.WRITE_FAILED,
                "Cannot " + verb + " " + new Ref.Id(kind.kind(), keyOf(name)) + ": " + problem);
    }

    /** One that cannot be read matches nothing, and is overwritten. */
    private R bind(JsonNode child) {
        try {
            return Json.bind(child.<ObjectNode>deepCopy().without("status"), type);
        } catch (BadInput _) {
            return identityOf(kind.ref(Fields.key(child), Fields.uid(child)));
        }
    }

    private R identityOf(Ref child) {
        return Json.bind(
                Json.object()
                        .set(
                                "metadata",
                                Json.tree(new ObjectMetaBuilder()
                                        .withName(child.key().name())
                                        .withUid(child.uid())
                                        .build())),
                type);
    }

    private Key keyOf(String name) {
        return new Key(run.owner.key().namespace(), name);
    }

    private static String digestOf(HasMetadata child) {
        return requireNonNull(child.getMetadata().getAnnotations().get(DESIRED_DIGEST));
    }

    private static ObjectNode content(HasMetadata child) {
        return ((ObjectNode) Json.tree(child)).without("metadata");
    }

    /** The SDK takes a further metric or subject for something that the API server has added. */
    private static boolean noListHasGrown(JsonNode wanted, JsonNode actual) {
        return wanted.isArray()
                ? actual.size() <= wanted.size()
                        && IntStream.range(0, wanted.size())
                                .allMatch(i -> noListHasGrown(wanted.path(i), actual.path(i)))
                : wanted.propertyStream()
                        .allMatch(field -> noListHasGrown(field.getValue(), actual.path(field.getKey())));
    }
}
