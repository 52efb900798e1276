package dev.trimtab.scaler.vertical.live;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.coordination.DemandHistory;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.vertical.recommender.HeldSizes;
import dev.trimtab.scaler.vertical.spec.VpaStatusJson;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A workload's demand history and held requests, as the text of an annotation. Lists of numbers keep it short. */
final class HeldSizesJson {
    private HeldSizesJson() {}

    static String write(HeldSizes.Saved saved) {
        if (saved.demand().isEmpty() && saved.requests().isEmpty()) {
            return "";
        }
        ObjectNode root = Json.object().put("lastChange", Objects.toString(saved.lastChange(), null));
        new TreeMap<>(saved.requests())
                .forEach((name, requests) ->
                        root.withObjectProperty("requests").set(name, VpaStatusJson.amounts(requests)));
        saved.demand().forEach((scope, history) -> {
            ObjectNode demand = root.withObjectProperty("demand")
                    .putObject(scope)
                    .put("since", Objects.toString(history.since(), null));
            history.peaks()
                    .forEach(peak -> demand.withArrayProperty("peaks")
                            .addArray()
                            .add(peak.time().getEpochSecond())
                            .add(peak.millis()));
            history.bands()
                    .forEach(band -> demand.withArrayProperty("bands")
                            .addArray()
                            .add(band.day())
                            .add(band.index())
                            .add(band.count())
                            .add(band.sum()));
        });
        return root.toString();
    }

    /** Text that cannot be read gives no history. Requests are then held as they are, and nothing shrinks for a day. */
    static HeldSizes.Saved read(String text) {
        try {
            JsonNode root = Json.MAPPER.readTree(text);
            return new HeldSizes.Saved(
                    root.path("demand")
                            .propertyStream()
                            .collect(Collectors.toMap(Map.Entry::getKey, entry -> demand(entry.getValue()))),
                    root.path("requests")
                            .propertyStream()
                            .collect(Collectors.toMap(Map.Entry::getKey, entry -> Fields.resources(entry.getValue()))),
                    Fields.timeOrNull(root.path("lastChange")));
        } catch (JsonProcessingException | IllegalArgumentException | DateTimeException _) {
            return HeldSizes.Saved.NONE;
        }
    }

    private static DemandHistory.Saved demand(JsonNode demand) {
        return new DemandHistory.Saved(
                Fields.timeOrNull(demand.path("since")),
                Fields.list(
                        demand.path("peaks"),
                        peak -> new DemandHistory.Level(
                                Instant.ofEpochSecond(peak.required(0).asLong()),
                                peak.required(1).asLong())),
                Fields.list(
                        demand.path("bands"),
                        band -> new DemandHistory.Band(
                                band.required(0).asInt(),
                                band.required(1).asInt(),
                                Math.max(1, band.required(2).asInt()),
                                band.required(3).asLong())));
    }
}
