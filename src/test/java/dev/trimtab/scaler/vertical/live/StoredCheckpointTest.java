package dev.trimtab.scaler.vertical.live;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.coordination.DemandHistory;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.vertical.recommender.HeldSizes;
import dev.trimtab.scaler.vertical.recommender.RecommenderConfig;
import dev.trimtab.scaler.vertical.recommender.UsageHistory;
import dev.trimtab.scaler.vertical.recommender.Vectors;
import dev.trimtab.scaler.vertical.spec.ContainerRecommendation;
import dev.trimtab.scaler.vertical.spec.Recommendation;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoredCheckpointTest {
    private static final Instant NOW = Instant.parse("2025-01-20T00:00:00Z");
    private static final Key VPA = new Key("default", "app");

    @ParameterizedTest
    @ValueSource(strings = {"hamster", "diurnal", "long-history"})
    void upstreamsCheckpointGivesUpstreamsRecommendation(String name) throws IOException {
        assertThat(recommend(Vectors.json(name + ".checkpoint.json"))).isEqualTo(Vectors.expected(name));
    }

    @ParameterizedTest
    @ValueSource(strings = {"hamster", "diurnal", "long-history"})
    void ourCheckpointIsTheOneThatUpstreamWrites(String name) throws IOException {
        JsonNode theirs = Vectors.json(name + ".checkpoint.json");
        UsageHistory history = Vectors.history(name);
        history.retainPods(_ -> false);
        String container = theirs.at("/spec/containerName").asText();

        JsonNode ours = Json.MAPPER.readTree(StoredCheckpoint.write(
                        new Key("default", name),
                        container,
                        requireNonNull(history.save().get(container)),
                        "",
                        Fields.time(theirs.at("/status/lastUpdateTime")))
                .toString());

        for (String histogram : List.of("/status/cpuHistogram", "/status/memoryHistogram")) {
            assertThat(ours.withObject(histogram).remove("totalWeight").asDouble())
                    .isCloseTo(
                            theirs.withObject(histogram).remove("totalWeight").asDouble(), withinPercentage(1e-7));
        }
        assertThat(ours.path("status")).isEqualTo(theirs.path("status"));
        assertThat(ours.path("spec")).isEqualTo(theirs.path("spec"));
        assertThat(Fields.key(ours)).isEqualTo(Fields.key(theirs));
    }

    @Property(seed = "1", tries = 100)
    void aRoundTripKeepsTheRecommendationWithinOneBucket(@ForAll long seed) {
        Random random = new Random(seed);
        UsageHistory history = new UsageHistory(RecommenderConfig.DEFAULT);
        double scale = Math.exp(random.nextDouble(3, 9));
        for (int step = 0, steps = random.nextInt(2, 1500); step < steps; step++) {
            long millis = (long) (scale * Math.exp(random.nextGaussian() / 3));
            history.add(NOW.plusSeconds(step * 600L), "pod-" + random.nextInt(3), "main", millis, millis << 20);
        }
        history.retainPods(_ -> false);

        ContainerRecommendation before = Vectors.recommend(history).of("main").orElseThrow();
        ContainerRecommendation after = recommend(StoredCheckpoint.write(
                        VPA, "main", requireNonNull(history.save().get("main")), "", NOW))
                .of("main")
                .orElseThrow();

        // A bucket is 5% of its start plus 10m or 10M wide, and the margin scales that.
        assertThat((double)
                        Math.abs(after.target().cpuMillis() - before.target().cpuMillis()))
                .isLessThan(0.05 * (double) before.target().cpuMillis() + 14);
        assertThat((double)
                        Math.abs(after.target().memoryBytes() - before.target().memoryBytes()))
                .isLessThan(0.05 * (double) before.target().memoryBytes() + 12e6);
    }

    @Test
    void anOpenWindowIsSavedOnlyWhereItHoldsTheTargetUp() {
        UsageHistory history = new UsageHistory(RecommenderConfig.DEFAULT);
        history.add(NOW, "old", "main", 100, 1L << 30);
        history.retainPods(_ -> false);
        history.add(NOW, "new", "main", 100, 1L << 20);
        assertThat(requireNonNull(history.save().get("main")).memory().buckets())
                .hasSize(1);

        history.addOutOfMemory(NOW, "new", "main", 2L << 30);
        assertThat(recommend(StoredCheckpoint.write(
                        VPA, "main", requireNonNull(history.save().get("main")), "", NOW)))
                .isEqualTo(Vectors.recommend(history));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            version: v2                                               | status.version
            version: v3, cpuHistogram: {totalWeight: -1}              | status.cpuHistogram.totalWeight
            version: v3, memoryHistogram: {bucketWeights: {176: 1}}   | status.memoryHistogram.bucketWeights
            version: v3, cpuHistogram: {bucketWeights: {1: heavy}}    | status.cpuHistogram.bucketWeights
            version: v3, firstSampleStart: yesterday                  | status.firstSampleStart
            """)
    void aCorruptCheckpointIsRefusedWithTheFieldNamed(String status, String field) {
        JsonNode object = Json.documents("{spec: {vpaObjectName: a, containerName: b}, status: {" + status + "}}")
                .getFirst();

        assertThatThrownBy(() -> StoredCheckpoint.read(object))
                .isInstanceOf(BadInput.class)
                .hasMessageStartingWith(field);
    }

    @Test
    void demandHistorySurvivesInAnAnnotation() {
        DemandHistory demand = new DemandHistory();
        IntStream.range(0, 3000)
                .forEach(minute -> demand.add(NOW.plusSeconds(60L * minute), 4000 - minute, Duration.ofMinutes(1)));
        HeldSizes.Saved saved = new HeldSizes.Saved(
                Map.of("", demand.save()), Map.of("main", Resources.NONE.with("cpu", Quantity.parse("1"))), NOW);

        assertThat(HeldSizesJson.read(HeldSizesJson.write(saved))).isEqualTo(saved);
        assertThat(HeldSizesJson.read("{")).isEqualTo(HeldSizes.Saved.NONE);
    }

    private static Recommendation recommend(JsonNode object) {
        StoredCheckpoint stored = StoredCheckpoint.read(object);
        UsageHistory history = new UsageHistory(RecommenderConfig.DEFAULT);
        history.restore(stored.container(), stored.checkpoint(), NOW);
        return Vectors.recommend(history);
    }
}
