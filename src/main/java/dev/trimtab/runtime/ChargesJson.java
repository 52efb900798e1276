package dev.trimtab.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.coordination.Disruption;
import dev.trimtab.core.coordination.Disruptions;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The stored form of the charges of {@link Disruptions}. */
final class ChargesJson {
    private ChargesJson() {}

    static JsonNode write(List<Disruptions.Charge> charges) {
        ArrayNode all = Json.array();
        for (Disruptions.Charge charge : charges) {
            ObjectNode entry = all.addObject()
                    .put("action", charge.kind().name())
                    .put("counted", charge.counted().toString())
                    .put("expires", charge.expires().toString());
            entry.set("pod", OutcomesJson.write(charge.pod()));
            Optional.ofNullable(charge.owner()).ifPresent(owner -> entry.set("owner", OutcomesJson.write(owner)));
            Optional.ofNullable(charge.workload())
                    .ifPresent(workload -> entry.set("workload", OutcomesJson.write(workload)));
        }
        return all;
    }

    static List<Disruptions.Charge> read(JsonNode all) {
        return Fields.list(
                all,
                entry -> new Disruptions.Charge(
                        OutcomesJson.ref(entry.path("pod")),
                        entry.has("owner") ? OutcomesJson.ref(entry.path("owner")) : null,
                        entry.has("workload") ? OutcomesJson.ref(entry.path("workload")) : null,
                        Disruption.Kind.valueOf(entry.path("action").asText()),
                        Instant.parse(entry.path("counted").asText()),
                        Instant.parse(entry.path("expires").asText())));
    }
}
