package dev.trimtab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.vertical.recommender.Vectors;
import dev.trimtab.testing.SharedData;
import dev.trimtab.tools.input.UsageCsv;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

    @Test
    void eachWorkloadGetsItsOwnAnswerInAnyOrder() throws IOException {
        List<String> rows =
                List.of("a,web,2025-01-06T07:00:00Z,web-0,app,0.5,1Gi", "b,web,2025-01-06T07:00:00Z,web-0,app,2,1Gi");
        for (List<String> order : List.of(rows, rows.reversed())) {
            JsonNode answer = json(Files.writeString(
                    folder.resolve("usage.csv"),
                    "namespace,workload," + UsageCsv.HEADER + "\n" + String.join("\n", order)));

            assertThat(answer.at("/a~1web~1app/target/cpu").asText())
                    .as("%s", answer)
                    .isEqualTo("587m");
            assertThat(answer.at("/b~1web~1app/target/cpu").asText()).isEqualTo("2406m");
        }
    }

    @Test
    void rowsThatCannotBeToldApartAreRefusedWithTheRemedy() throws IOException {
        assertThat(Invocation.of(
                                "recommend",
                                save(List.of(
                                        "2025-01-06T07:00:00Z,web-0,app,0.5,1Gi",
                                        "2025-01-06T07:00:00Z,web-0,app,2,1Gi")))
                        .refusal())
                .contains("two different rows", "add a column namespace");

        Path two = save(List.of("2025-01-06T07:00:00Z,web-0,app,0.5,1Gi", "2025-01-06T07:00:00Z,db-0,app,2,1Gi"));
        assertThat(Invocation.of("recommend", two).refusal()).contains("look like two workloads", "--workloads");
        assertThat(Invocation.of("recommend", two, "--workloads", "pod-names").success())
                .containsPattern("db/app +cpu +2406m")
                .containsPattern("web/app +cpu +587m");
        assertThat(Invocation.of("recommend", two, "--workloads", "one").success())
                .doesNotContain("/app");
    }

    @ParameterizedTest
    @CsvSource({
        "0.5, 1024m, write Mi, ",
        "0.5, 1024, --memory-unit mib, --memory-unit=mib",
        "500, 1Gi, --cpu-unit millicores, --cpu-unit=millicores"
    })
    void anImplausibleUnitIsNamedAndItsFlagSettlesIt(String cpu, String memory, String message, String flag)
            throws IOException {
        String right = Invocation.of("recommend", save(List.of("2025-01-06T07:00:00Z,web-0,app,0.5,1Gi")))
                .success();
        Path file = save(List.of("2025-01-06T07:00:00Z,web-0,app," + cpu + "," + memory));

        assertThat(Invocation.of("recommend", file).refusal()).contains(message);
        if (flag != null) {
            assertThat(Invocation.of("recommend", file, flag).success()).isEqualTo(right);
        }
    }

    @Tag("limits")
    @Test
    void aFileMayHaveTenThousandWorkloads() throws IOException {
        Path file = Files.writeString(
                folder.resolve("usage.csv"),
                IntStream.range(0, 10_000)
                        .mapToObj(n -> "w" + n + ",2025-01-06T07:00:00Z,p,app,0.5,1Gi\n")
                        .collect(Collectors.joining("", "workload," + UsageCsv.HEADER + "\n", "")));
        assertThat(json(file)).hasSize(10_000);

        Files.writeString(file, "more,2025-01-06T07:00:00Z,p,app,0.5,1Gi", StandardOpenOption.APPEND);
        assertThat(Invocation.of("recommend", file).refusal()).contains("more than 10000 workloads");
    }
}
