package dev.trimtab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.input.UsageCsv;
import dev.trimtab.testing.SharedData;
import dev.trimtab.vertical.recommender.Vectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecommendCommandTest {
    private final Path folder;

    RecommendCommandTest(@TempDir Path folder) {
        this.folder = folder;
    }

    private Path save(List<String> rows) throws IOException {
        return Files.writeString(folder.resolve("usage.csv"), UsageCsv.HEADER + "\n" + String.join("\n", rows));
    }

    private static JsonNode json(Path file) throws IOException {
        return Json.MAPPER.readTree(
                Invocation.of("recommend", file, "-o", "json").success());
    }

    @Test
    void everyReferenceHistoryGivesUpstreamsRecommendationInAnyOrder() throws IOException {
        JsonNode expected = Vectors.json("expected.json");
        assertThat(expected).hasSize(10);
        for (Map.Entry<String, JsonNode> history : expected.properties()) {
            Path file = SharedData.path("vectors/vertical/" + history.getKey() + ".csv");
            assertThat(json(file)).as(history.getKey()).isEqualTo(history.getValue());
            List<String> rows = new ArrayList<>(Files.readAllLines(file));
            rows.removeFirst();
            Collections.shuffle(rows, new Random(1));
            assertThat(json(save(rows))).as("%s, shuffled", history.getKey()).isEqualTo(history.getValue());
        }
    }

    @Test
    void theTableIsReadableAndBoundsApply() throws IOException {
        Path file = save(List.of("2025-01-06T07:00:00Z,web-0,app,0.5,1000000"));
        assertThat(Invocation.of("recommend", file, "--max-cpu", "400m", "--min-memory", "1Gi")
                        .success())
                .isEqualTo("""
                CONTAINER   RESOURCE   TARGET   LOWER BOUND   UPPER BOUND
                app         cpu        400m     25m           400m
                app         memory     1Gi      1Gi           unbounded
                """);
        assertThat(Invocation.of("recommend", file, "--min-cpu", "2", "--max-cpu", "1")
                        .refusal())
                .contains("--min-cpu 2 is above --max-cpu 1");
    }

    @Test
    void whatIsSkippedIsReported() throws IOException {
        String row = "2025-01-06T07:00:00Z,web-0,app,0.5,null";
        Invocation run = Invocation.of("recommend", save(List.of(row, row)));
        assertThat(run.success()).contains("587m").doesNotContain("memory");
        assertThat(run.err()).contains("line 2, column 5 (memory_bytes): no measurement", "1 rows repeat");
    }
}
