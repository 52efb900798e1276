package dev.trimtab.scaler.predictive.live.objects;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.predictive.spec.ForecastSpecs;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;

/** Writes statuses. The original's CRDs have no status subresource and prune every field, so there an annotation holds it. */
public final class ForecastStatusWriter {

    private final Writes writes;
    private final Cache<Kind, Boolean> withoutSubresource =
            CacheBuilder.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).build();

    /** By UID, for as long as a watch may take to show our own write. */
    private final Cache<String, JsonNode> pending =
            CacheBuilder.newBuilder().expireAfterWrite(Duration.ofSeconds(10)).build();

    public ForecastStatusWriter(Writes writes) {
        this.writes = writes.background();
    }

    /** Writes nothing if that would change nothing. Returns false if it should be tried again. */
    public boolean write(Kind kind, Ref object, JsonNode seen, Object status, Instant now) {
        JsonNode before = Objects.requireNonNullElse(pending.getIfPresent(object.uid()), seen);
        ObjectNode after = (ObjectNode) Json.tree(status);
        after.path("conditions")
                .forEach(
                        condition -> ((ObjectNode) condition).put("lastTransitionTime", since(before, condition, now)));
        if (after.equals((one, other) -> one.isValueNode() && one.asText().equals(other.asText()) ? 0 : 1, before)) {
            return true;
        }
        WriteResult outcome = send(kind, object, after);
        if (outcome.done()) {
            pending.put(object.uid(), after);
        }
        return !(outcome instanceof WriteResult.Failed) || outcome.failedWith(404);
    }

    private WriteResult send(Kind kind, Ref object, ObjectNode after) {
        if (withoutSubresource.getIfPresent(kind) == null) {
            WriteResult outcome =
                    writes.patch(kind, object.key(), "status", Patch.operations(replacing(object, after)));
            if (!outcome.failedWith(404)) {
                return outcome;
            }
        }
        ObjectNode patch = Json.object();
        patch.putObject("metadata")
                .put("uid", object.uid())
                .putObject("annotations")
                .put(ForecastSpecs.STATUS_ANNOTATION, after.toString());
        WriteResult outcome = writes.patch(kind, object.key(), Patch.merge(patch));
        if (outcome.done()) {
            withoutSubresource.asMap().putIfAbsent(kind, true);
        }
        return outcome;
    }

    private static ArrayNode replacing(Ref object, JsonNode status) {
        ArrayNode operations = Json.array();
        operations.addObject().put("op", "test").put("path", "/metadata/uid").put("value", object.uid());
        operations.addObject().put("op", "add").put("path", "/status").set("value", status);
        return operations;
    }

    private static String since(JsonNode before, JsonNode condition, Instant now) {
        Condition old = Fields.datedCondition(before, condition.path("type").asText());
        return Condition.after(old, Fields.condition(condition).isTrue(), "", "", now)
                .since()
                .toString();
    }
}
