package dev.trimtab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.platform.cluster.decode.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulateCommandTest {
    private static final String SCENARIO = """
            name: <script>alert(1)</script>
            duration: 20m
            nodeGroups: [{name: pool, cpu: 4, memory: 16Gi, min: 1, max: 1, price: 3}]
            load: [{workload: web, cpu: {csv: load.csv, scale: 10m, skip: 5m}}]
            variants: [{name: '"><b>mine'}]
            ---
            kind: Deployment
            metadata: {name: web}
            spec:
              selector: {matchLabels: {app: web}}
              template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, resources: {requests: {cpu: 1}}}]}}
            """;

    @Test
    void aRecordingWithAGapIsReportedAsJsonAndAsAnEscapedPage(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("load.csv"), """
                timestamp,value
                2025-03-01T00:00:00Z,900
                2025-03-01T00:05:00Z,50
                2025-03-01T00:10:00Z,150
                2025-03-01T00:20:00Z,50
                """);
        Path file = Files.writeString(folder.resolve("s.yaml"), SCENARIO);
        Path page = folder.resolve("report.html");

        JsonNode result =
                Json.MAPPER.readTree(Invocation.of("simulate", file, "-o", "json", "--html", page, "--uncoordinated")
                        .success());

        assertThat(result.at("/variants/0/cost").asDouble()).isEqualTo(1);
        assertThat(result.at("/variants/0/underProvisionedHours").asDouble()).isEqualTo(0.1667);
        assertThat(result.at("/variants/1/name").asText()).isEqualTo("uncoordinated");
        assertThat(Files.readString(page))
                .contains("<svg", "&lt;script&gt;", "&lt;b&gt;mine")
                .doesNotContain("<script", "<b>mine", "http:", "https:", "NaN");

        Files.writeString(file, SCENARIO.replace("20m", "1h"));
        assertThat(Invocation.of("simulate", file).refusal()).contains("line 4: load[0].cpu.csv: covers 25m0s");
    }

    @Test
    void theReportNeverOverwritesTheScenarioEvenThroughALink(@TempDir Path folder) throws IOException {
        String scenario = "{duration: 1m, nodeGroups: [{name: a, cpu: 1, memory: 1Gi, max: 1}]}";
        Path file = Files.writeString(folder.resolve("s.yaml"), scenario);

        for (Path report : List.of(file, Files.createSymbolicLink(folder.resolve("link"), file))) {
            assertThat(Invocation.of("simulate", file, "--html", report).refusal())
                    .contains("the scenario itself");
        }
        assertThat(file).hasContent(scenario);
    }

    @Test
    void aFileThatIsAbsentOrTooLargeIsRefused(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("s.yaml");
        assertThat(Invocation.of("simulate", file).refusal()).contains("s.yaml: no such file");

        Files.write(file, new byte[65 << 20]);
        assertThat(Invocation.of("simulate", file).refusal()).contains("64 MiB");
    }

    @Test
    void aListFromKubectlAndARecordingInLocalTimeGiveWhatPlainOnesGive(@TempDir Path folder) throws IOException {
        String rows =
                "timestamp,value\n2025-03-30T%s:50:00%4$s,900\n2025-03-30T%s:55:00%4$s,50\n2025-03-30T%s:00:00%4$s,150\n2025-03-30T%3$s:10:00%4$s,50\n";
        Path file = Files.writeString(folder.resolve("s.yaml"), SCENARIO);
        Files.writeString(folder.resolve("load.csv"), rows.formatted("00", "00", "01", "Z"));
        String plain = Invocation.of("simulate", file, "-o", "json").success();

        ObjectNode list = Json.object().put("apiVersion", "v1").put("kind", "List");
        list.putObject("metadata").put("resourceVersion", "");
        list.putArray("items")
                .add(Json.documents(SCENARIO).getLast())
                .add(Json.documents(
                                "{kind: ReplicaSet, metadata: {name: web-1, ownerReferences: [{kind: Deployment, name: web, controller: true}]}}")
                        .getFirst());
        Files.writeString(file, SCENARIO.substring(0, SCENARIO.indexOf("---")) + "---\n" + list);
        Files.writeString(
                folder.resolve("load.csv"), rows.formatted("01", "01", "03", "").replace("timestamp", "Zeit"));

        assertThat(Invocation.of("simulate", file, "-o", "json", "--timezone", "Europe/Zurich", "--time-column", "Zeit")
                        .success())
                .isEqualTo(plain);
    }
}
