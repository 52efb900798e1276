package dev.trimtab.scaler.vertical.recommender;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.vertical.spec.ContainerRecommendation;
import dev.trimtab.scaler.vertical.spec.Recommendation;
import dev.trimtab.scaler.vertical.spec.ResourcePolicy;
import dev.trimtab.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** The reference histories, and what upstream recommends after each. */
public final class Vectors {
    private Vectors() {}

    public static JsonNode json(String file) throws IOException {
        return Json.MAPPER.readTree(SharedData.path("vectors/vertical/" + file).toFile());
    }

    public static UsageHistory history(String name) throws IOException {
        UsageHistory history = new UsageHistory(RecommenderConfig.DEFAULT);
        Files.readAllLines(SharedData.path("vectors/vertical/" + name + ".csv")).stream()
                .skip(1)
                .map(line -> line.split(",", -1))
                .forEach(row -> history.add(
                        Instant.parse(row[0]),
                        row[1],
                        row[2],
                        Quantity.parse(row[3]).milli(),
                        Long.parseLong(row[4])));
        return history;
    }

    public static Recommendation expected(String name) throws IOException {
        Map<String, ContainerRecommendation> containers = new HashMap<>();
        json("expected.json")
                .required(name)
                .forEachEntry((container, values) -> containers.put(
                        container,
                        new ContainerRecommendation(
                                Fields.resources(values.path("target")),
                                Fields.resources(values.path("lowerBound")),
                                Fields.resources(values.path("upperBound")),
                                Fields.resources(values.path("target")))));
        return new Recommendation(containers);
    }

    public static Recommendation recommend(UsageHistory history) {
        return new Recommender(RecommenderConfig.DEFAULT).recommend(history, ResourcePolicy.NONE);
    }
}
