package dev.trimtab.lab.sandbox.plane;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Objects as JSON, named as kubectl names them: a kind such as {@code Deployment} or {@code hpa}, and {@code
 * namespace/name}. A bare name is cluster-wide or in {@code default}. A refusal is thrown as {@link Failure}.
 */
public class Kube {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    private final ApiServer api;
    private final KindResolver kinds;

    public Kube(ApiServer api) {
        this.api = api;
        this.kinds = new KindResolver(api);
    }

    /** For any other call, and for looking at a refusal. */
    public ApiServer api() {
        return api;
    }

    /** Creates or updates each document of a YAML text, in order. */
    public void apply(String yaml) {
        Json.documents(yaml).forEach(this::apply);
    }

    /** A server-side apply. Returns the object as stored. */
    public JsonNode apply(JsonNode object) {
        KindResolver.Known known =
                kinds.of(object.path("apiVersion").asText(), object.path("kind").asText());
        String path = known.kind().path(known.key(Fields.key(object).toString()));
        return send("PATCH", path + "?fieldManager=sandbox&force=true", "application/apply-patch+yaml", object);
    }

    public String path(String kind, String name) {
        KindResolver.Known known = kinds.named(kind);
        return known.kind().path(known.key(name));
    }

    /** The object, or a missing node if there is none. */
    public JsonNode get(String kind, String name) {
        Reply reply = api.get(path(kind, name));
        return reply.notFound() ? Json.MAPPER.missingNode() : accepted("get " + kind + " " + name, reply);
    }

    /** An empty namespace means all of them. */
    public List<JsonNode> list(String kind, String namespace) {
        return list(kind, namespace, "");
    }

    public List<JsonNode> list(String kind, String namespace, String labelSelector) {
        return list(Query.all(kinds.named(kind).kind()).in(namespace).withLabels(labelSelector));
    }

    /** The Events about an object, oldest first. */
    public List<JsonNode> events(String kind, String name) {
        KindResolver.Known known = kinds.named(kind);
        Key key = known.key(name);
        return list(Query.all(Kind.EVENT)
                .in(key.namespace())
                .withFields("involvedObject.kind=" + known.kind().kind() + ",involvedObject.name=" + key.name()));
    }

    /** A merge patch, as YAML or JSON. */
    public JsonNode patch(String kind, String name, String patch) {
        return merge(path(kind, name), Json.documents(patch).getFirst());
    }

    /** A merge patch of the status subresource, such as <code>{status: {phase: Failed}}</code>. */
    public JsonNode patchStatus(String kind, String name, String patch) {
        return merge(path(kind, name) + "/status", Json.documents(patch).getFirst());
    }

    /** Sets an annotation, or removes it for null. */
    public void annotate(String kind, String name, String annotation, @Nullable String value) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").putObject("annotations").put(annotation, value);
        merge(path(kind, name), patch);
    }

    /** Asks for the deletion and does not wait. An object that is absent already is no fault. */
    public void delete(String kind, String name) {
        Reply reply = api.send(
                "DELETE",
                path(kind, name),
                ApiServer.JSON,
                Json.object().put("propagationPolicy", "Background"),
                TIMEOUT);
        if (!reply.notFound()) {
            accepted("delete " + kind + " " + name, reply);
        }
    }

    public JsonNode send(String method, String path, String contentType, JsonNode body) {
        return accepted(method + " " + path, api.send(method, path, contentType, body, TIMEOUT));
    }

    /** Whether a condition in an object's status is True. */
    public static boolean holds(JsonNode object, String condition) {
        return condition(object, condition).path("status").asText().equals("True");
    }

    /** A condition in an object's status, or a missing node. */
    public static JsonNode condition(JsonNode object, String type) {
        return object.at("/status/conditions")
                .valueStream()
                .filter(condition -> condition.path("type").asText().equals(type))
                .findFirst()
                .orElse(Json.MAPPER.missingNode());
    }

    private JsonNode merge(String path, JsonNode patch) {
        return send("PATCH", path, "application/merge-patch+json", patch);
    }

    public List<JsonNode> list(Query query) {
        List<JsonNode> items = new ArrayList<>();
        accepted("list " + query.kind(), api.list(query, items::add));
        return items;
    }

    private static JsonNode accepted(String what, Reply reply) {
        if (!reply.ok()) {
            throw new Failure(what + " failed: " + reply.problem());
        }
        return reply.body();
    }
}
