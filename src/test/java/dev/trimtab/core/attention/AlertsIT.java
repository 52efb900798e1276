package dev.trimtab.core.attention;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.testing.Browser;
import dev.trimtab.testing.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shipped rules, in promtool. */
class AlertsIT {
    private static final Path RULES = Path.of("deploy/monitoring/alerts.yaml").toAbsolutePath();

    @Test
    void eachProblemHasOneAlertWhichWaitsFiresAndEndsAndGivesTheSameAdvice(@TempDir Path folder) throws IOException {
        List<JsonNode> rules =
                Json.documents(Files.readString(RULES)).getFirst().findParents("alert");
        StringBuilder tests = new StringBuilder("rule_files: ['" + RULES + "']\nevaluation_interval: 1m\ntests:\n");
        for (ProblemKind kind : ProblemKind.values()) {
            List<JsonNode> own = rules.stream()
                    .filter(rule -> rule.path("expr").asText().contains('"' + kind.code() + '"'))
                    .toList();
            assertThat(own)
                    .as(kind.code())
                    .singleElement()
                    .satisfies(rule -> assertThat(
                                    rule.at("/annotations/description").asText())
                            .isEqualTo(kind.advice()));
            String firing = "{labels: '{alertname=\""
                    + own.getFirst().path("alert").asText() + "\", namespace=\"shop\"}', value: 1}";
            tests.append("""
                    - interval: 1m
                      input_series:
                      - {series: 'trimtab_problem_age_seconds{problem="%1$s", kind="Deployment", namespace="shop", name="web"}', values: '0+60x300 stale'}
                      promql_expr_test:
                      - {expr: '%2$s', eval_time: 2m, exp_samples: [%3$s]}
                      - {expr: '%2$s', eval_time: 299m, exp_samples: [%4$s]}
                      - {expr: '%2$s', eval_time: 320m, exp_samples: []}
                    """.formatted(
                            kind.code(),
                            "count by (alertname, namespace) (ALERTS{alertstate=\"firing\", name=\"web\"})",
                            kind == ProblemKind.ACTION_FAILED || kind == ProblemKind.UNREADABLE ? firing : "",
                            firing));
        }
        Tool promtool =
                new Tool(List.of(Browser.onPath("promtool", "prometheus").toString()));
        assertThat(promtool.run(
                                "test",
                                "rules",
                                Files.writeString(folder.resolve("tests.yaml"), tests)
                                        .toString())
                        .success())
                .contains("SUCCESS");
    }
}
