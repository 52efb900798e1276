package dev.trimtab.platform.actuation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.coordination.SurgeMark;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import io.fabric8.kubernetes.api.model.DeleteOptions;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.policy.v1.Eviction;
import io.fabric8.kubernetes.api.model.policy.v1.EvictionBuilder;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The one door. Each call blocks, is sent at most once, and is checked after any wait for the rate limit. */
public final class Writes {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    private final ApiServer api;
    private final Authority authority;
    private final RateLimit limit;
    private final boolean background;

    public Writes(ApiServer api, Authority authority, RateLimit limit) {
        this(api, authority, limit, false);
    }

    private Writes(ApiServer api, Authority authority, RateLimit limit, boolean background) {
        this.api = api;
        this.authority = authority;
        this.limit = limit;
        this.background = background;
    }

    /** The lane for status, Events and checkpoints, which gives way to scaling. */
    public Writes background() {
        return new Writes(api, authority, limit, true);
    }

    /** The same door, which also withholds what this further authority refuses. */
    public Writes under(Authority further) {
        return new Writes(api, () -> authority.refusal().or(further::refusal), limit, background);
    }

    /** The same door onto another cluster, such as Cluster API's management cluster. */
    public Writes to(ApiServer other) {
        return new Writes(other, authority, limit, background);
    }

    /** Why a write would be withheld now. Ask it just before each call that changes something in a cloud. */
    public Optional<String> refusal() {
        return authority.refusal();
    }

    public WriteResult create(Kind kind, HasMetadata object) {
        return create(kind, Json.tree(object));
    }

    /** For an object that was read as JSON. */
    public WriteResult create(Kind kind, JsonNode object) {
        return send("POST", kind.path(Fields.key(object).namespace()), ApiServer.JSON, object);
    }

    public WriteResult patch(Kind kind, Key key, Patch patch) {
        return send("PATCH", kind.path(key), patch.contentType(), patch.body());
    }

    /** Patches a subresource: {@code status}, {@code scale} or {@code resize}. */
    public WriteResult patch(Kind kind, Key key, String subresource, Patch patch) {
        return send("PATCH", kind.path(key) + "/" + subresource, patch.contentType(), patch.body());
    }

    /**
     * A server-side apply, which creates an object that is absent. Unless forced, it gives 409 in place of changing
     * a field that somebody else has written.
     */
    public WriteResult apply(Kind kind, JsonNode object, boolean force) {
        return send(
                "PATCH",
                kind.path(Fields.key(object)) + "?fieldManager=" + ApiServer.FIELD_MANAGER + "&force=" + force,
                "application/apply-patch+yaml",
                object);
    }

    /** Merges into an object of ours, or creates it if it is not there. */
    public WriteResult patchOrCreate(Kind kind, HasMetadata typed) {
        JsonNode object = Json.tree(typed);
        WriteResult patched = patch(kind, Fields.key(object), Patch.merge(object));
        return patched.failedWith(404) ? create(kind, object) : patched;
    }

    /** Sets replicas through {@code /scale}. With a version that is not empty, a target that has moved on gives 409. */
    public WriteResult scale(Kind kind, Key key, int replicas, String resourceVersion) {
        ObjectNode patch = Json.object();
        patch.putObject("spec").put("replicas", replicas);
        if (!resourceVersion.isEmpty()) {
            patch.putObject("metadata").put("resourceVersion", resourceVersion);
        }
        return patch(kind, key, "scale", Patch.merge(patch));
    }

    /** Deletes an object of ours, and never a later one of the same name. Pods leave through {@link #evict}. */
    public WriteResult delete(Kind kind, Key key, String uid) {
        if (kind.equals(Kind.POD) || kind.equals(Kind.NODE)) {
            throw new IllegalArgumentException("Trimtab does not delete " + kind);
        }
        DeleteOptions options = new DeleteOptionsBuilder()
                .withPropagationPolicy("Background")
                .withNewPreconditions(null, uid)
                .build();
        return send("DELETE", kind.path(key), ApiServer.JSON, Json.tree(options));
    }

    /**
     * Evicts this very pod. A budget refuses with 429; 404 means that the pod has gone, and 409 that it has or that another write came between.
     *
     * @param grace replaces the pod's own grace period, unless null
     */
    public WriteResult evict(Pod pod, @Nullable Duration grace) {
        return evict(pod, grace, "");
    }

    /** Takes this very pod from its ReplicaSet, which then starts another. The pod goes on serving. */
    public WriteResult surge(Pod pod, SurgeMark mark) {
        return patch(Kind.POD, pod.key(), Patch.ofSurge(pod, null, mark));
    }

    /** Gives the answer that {@link #evict} would, and changes nothing. */
    public WriteResult dryRunEviction(Pod pod) {
        return evict(pod, null, "?dryRun=All");
    }

    private WriteResult evict(Pod pod, @Nullable Duration grace, String query) {
        Eviction eviction = new EvictionBuilder()
                .withMetadata(Metadata.of(pod.key()).build())
                .withDeleteOptions(new DeleteOptionsBuilder()
                        .withNewPreconditions(null, pod.uid())
                        .withGracePeriodSeconds(grace == null ? null : grace.toSeconds())
                        .build())
                .build();
        return send("POST", Kind.POD.path(pod.key()) + "/eviction" + query, ApiServer.JSON, Json.tree(eviction));
    }

    private WriteResult send(String method, String path, String contentType, JsonNode body) {
        Optional<String> refusal = refusal().or(this::waitForTurn).or(this::refusal);
        if (refusal.isPresent()) {
            return new WriteResult.Withheld(refusal.get());
        }
        Reply reply = api.send(method, path, contentType, body, TIMEOUT);
        return reply.ok() ? new WriteResult.Done(reply.body()) : new WriteResult.Failed(reply);
    }

    private Optional<String> waitForTurn() {
        try {
            limit.acquire(background);
            return Optional.empty();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return Optional.of("the process is stopping");
        }
    }
}
