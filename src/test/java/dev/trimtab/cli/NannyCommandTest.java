package dev.trimtab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.model.Resources;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.runtime.Nanny;
import dev.trimtab.scaler.resizer.ResizerScaler;
import dev.trimtab.scaler.resizer.sizing.AddOn;
import dev.trimtab.scaler.resizer.sizing.ResizePlan;
import dev.trimtab.scaler.resizer.sizing.ResizeRules;
import dev.trimtab.scaler.resizer.sizing.Sizing;
import dev.trimtab.testing.SharedData;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class NannyCommandTest {
    private final StringWriter err = new StringWriter();
    private final Cli cli = new Cli(new PrintWriter(new StringWriter()), new PrintWriter(err), Map.of());
    private final CommandLine parser = cli.parser();

    @Test
    void allFortyOfUpstreamsCasesMatchInValueAndSpelling() throws IOException {
        // Upstream writes "storage", which no container can have.
        JsonNode cases = Json.MAPPER.readTree(Files.readString(SharedData.path("vectors/resizer.json"))
                .replace("\"storage\":", "\"ephemeral-storage\":"));
        assertThat(cases).hasSize(40);
        for (JsonNode vector : cases) {
            Sizing sizing = config(Fields.texts(vector.path("flags"))).sizing();
            ResizePlan plan = new ResizerScaler(Brakes.RELEASED, new Outcomes(_ -> {}))
                    .check(
                            sizing,
                            AddOn.deployment(sizing.container(), vector.path("current")),
                            vector.path("nodes").asInt(),
                            Instant.EPOCH);
            JsonNode written = plan.resizes()
                    ? Json.tree(Map.of(
                            "requests",
                            spelled(plan.desired().requests()),
                            "limits",
                            spelled(plan.desired().limits())))
                    : Json.MAPPER.nullNode();
            assertThat(written).as(vector.path("name").asText()).isEqualTo(vector.path("expected"));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--threshold=0",
                "--estimator=linear",
                "--use-metrics=false",
                "--kubeconfig=x",
                "--minClusterSize=16"
            })
    void anyFlagOfTheOlderLineSelectsItsRules(String flag) {
        assertThat(config(List.of("--deployment=a", "--cpu=1", flag)).sizing().rules())
                .isEqualTo(new ResizeRules.Threshold(0, null));
    }

    @Test
    void theNewerLineListensOnNothing() {
        assertThat(config(List.of("--deployment=a", "--cpu=1")).health()).isNull();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "-cpu 1;--deployment",
                "-deployment a;nothing to size",
                "-deployment a -cpu lots;--cpu: 'lots'",
                "-deployment a -cpu 1 -extra-memory=-1;--extra-memory: must not be negative",
                "-deployment a/b -cpu 1;--deployment: 'a/b'",
                "-deployment a -cpu 1 -acceptance-offset 5;--acceptance-offset (5) must be at least",
                "-deployment a -cpu 1 -acceptance-offset 101;--acceptance-offset must be between",
                "-deployment a -cpu 1 -acceptance-offset 30 -threshold 5;and --threshold to 1.8",
                "-deployment a -cpu 1 -threshold 101;--threshold",
                "-deployment a -cpu 1 -estimator cubic;--estimator",
                "-deployment a -cpu 1 -estimator exponential -minClusterSize 1;--minClusterSize",
                "-deployment a -cpu 1 -scaling-mode pods;--scaling-mode",
                "-deployment a -cpu 1 -poll-period 0;--poll-period",
                "-deployment a -cpu 1 -healthcheck-address :x;--healthcheck-address"
            })
    void aBadValueEndsTheProcessWithItsFlagNamed(String flags, String named) {
        assertThat(cli.execute(("nanny --namespace=default " + flags).split(" ", -1)))
                .isEqualTo(2);
        assertThat(err.toString()).contains(named).hasLineCount(1);
    }

    @Test
    void theNameClusterAutoscalerMeansTheNodeScalerAlone() {
        assertThat(InvokedName.arguments("/trimtab", "run", "./cluster-autoscaler", "--v=4"))
                .containsExactly("run", "--scalers=nodes", "--v=4");
        assertThat(InvokedName.arguments("/trimtab", "check", "charts/cluster-autoscaler"))
                .containsExactly("check", "charts/cluster-autoscaler");
    }

    @Test
    void theNamePodNannyMeansTheNannyCommand() {
        assertThat(InvokedName.arguments("/pod_nanny", "--cpu=1")).containsExactly("nanny", "--cpu=1");
        assertThat(InvokedName.arguments("/trimtab", "nanny", "/pod_nanny", "--cpu=1"))
                .containsExactly("nanny", "--cpu=1");
        assertThat(InvokedName.arguments("pod_nanny")).containsExactly("nanny");
        assertThat(InvokedName.arguments("/pod_nanny/trimtab", "run")).containsExactly("run");
    }

    private Nanny.Config config(List<String> flags) {
        parser.parseArgs(Stream.concat(Stream.of("nanny", "--namespace=default"), flags.stream())
                .toArray(String[]::new));
        return parser.getSubcommands().get("nanny").<NannyCommand>getCommand().config();
    }

    private static Map<String, String> spelled(Resources amounts) {
        return amounts.names().stream()
                .collect(Collectors.toMap(
                        name -> name, name -> amounts.orZero(name).toString()));
    }
}
