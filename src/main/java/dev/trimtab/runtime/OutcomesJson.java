package dev.trimtab.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.coordination.Attempt;
import dev.trimtab.core.coordination.Expectation;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.coordination.Setback;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.Instant;

/** The stored form of {@link Outcomes}. */
final class OutcomesJson {
    private OutcomesJson() {}

    static JsonNode write(Outcomes.Saved saved) {
        ObjectNode all = Json.object();
        all.putArray("open")
                .addAll(saved.open().stream().map(OutcomesJson::write).toList());
        ArrayNode failed = all.putArray("failed");
        saved.setbacks()
                .forEach(setback -> failed.add(write(setback.expectation())
                        .put("happened", setback.happened())
                        .put("failures", setback.failures())
                        .put("until", setback.until().toString())
                        .<ObjectNode>set("failedUnder", Json.tree(setback.circumstances()))));
        return all;
    }

    static Outcomes.Saved read(JsonNode all) {
        return new Outcomes.Saved(
                Fields.list(all.path("open"), OutcomesJson::expectation),
                Fields.list(
                        all.path("failed"),
                        entry -> new Setback(
                                expectation(entry),
                                entry.path("happened").asText(),
                                entry.path("failures").asInt(),
                                Fields.texts(entry.path("failedUnder")),
                                Instant.parse(entry.path("until").asText()))));
    }

    static ObjectNode write(Ref object) {
        return write(object.id()).put("apiVersion", object.apiVersion()).put("uid", object.uid());
    }

    static Ref ref(JsonNode object) {
        Ref.Id id = id(object);
        return new Ref(
                object.path("apiVersion").asText(),
                id.kind(),
                id.key(),
                object.path("uid").asText());
    }

    private static ObjectNode write(Expectation expectation) {
        Attempt attempt = expectation.attempt();
        ObjectNode entry = Json.object().put("action", attempt.kind().name()).put("detail", attempt.detail());
        entry.set("on", write(attempt.subject()));
        entry.set("subject", write(expectation.subject()));
        entry.set("notes", Json.tree(expectation.notes()));
        return entry.put("expected", expectation.outcome())
                .put("circumstances", expectation.circumstances())
                .put("since", expectation.since().toString())
                .put("deadline", expectation.deadline().toString());
    }

    private static ObjectNode write(Ref.Id id) {
        return Json.object()
                .put("kind", id.kind())
                .put("namespace", id.key().namespace())
                .put("name", id.key().name());
    }

    private static Expectation expectation(JsonNode entry) {

        return new Expectation(
                new Attempt(
                        Attempt.Kind.valueOf(entry.path("action").asText()),
                        id(entry.path("on")),
                        entry.path("detail").asText()),
                ref(entry.path("subject")),
                entry.path("expected").asText(),
                entry.path("circumstances").asText(),
                Fields.texts(entry.path("notes")),
                Instant.parse(entry.path("since").asText()),
                Instant.parse(entry.path("deadline").asText()));
    }

    private static Ref.Id id(JsonNode id) {
        return new Ref.Id(
                id.path("kind").asText(),
                new Key(id.path("namespace").asText(), id.path("name").asText()));
    }
}
