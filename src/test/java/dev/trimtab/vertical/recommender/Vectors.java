package dev.trimtab.vertical.recommender;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.model.Quantity;
import dev.trimtab.testing.SharedData;
import dev.trimtab.vertical.policy.ContainerRecommendation;
import dev.trimtab.vertical.policy.Recommendation;
import dev.trimtab.vertical.policy.ResourcePolicy;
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

    public static History history(String name) throws IOException {
        History history = new History(RecommenderConfig.DEFAULT);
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

    public static Recommendation recommend(History history) {
        return new Recommender(RecommenderConfig.DEFAULT).recommend(history, ResourcePolicy.NONE);
    }
}
