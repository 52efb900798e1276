package dev.trimtab.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.process.Bundle;
import dev.trimtab.lab.sandbox.process.ChildProcess;
import dev.trimtab.lab.sandbox.process.Programs;
import dev.trimtab.lab.sandbox.process.Workspace;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;

/**
 * Holds deploy/monitoring and docs/metrics.md true to a running controller, with a real Prometheus. Start it, let all
 * five scalers act, and then verify while the controller still runs. Prometheus ends with the workspace.
 */
public final class MonitoringCheck {
    private static final Bundle PROMETHEUS = Bundle.of("prometheus", "prometheus");
    private static final Path RULES = Path.of("deploy/monitoring/alerts.yaml").toAbsolutePath();
    private static final Path DASHBOARD = Path.of("deploy/monitoring/dashboard.json");
    private static final Pattern GROUPING = Pattern.compile("\\b(by|on|without|ignoring) \\([^)]*\\)");

    /** A word with an underscore that is no function, and its matchers. */
    private static final Pattern SELECTOR = Pattern.compile("\\b([a-z]++_\\w++)(?!\\()(\\{[^}]*}|)");

    private static final Pattern LABEL = Pattern.compile("(\\w+)(=|!=|!~)");
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final ControllerProcess controller;
    private final ChildProcess prometheus;
    private final String address;

    private MonitoringCheck(ControllerProcess controller, ChildProcess prometheus, String address) {
        this.controller = controller;
        this.prometheus = prometheus;
        this.address = address;
    }

    /** Does not wait for Prometheus. */
    public static MonitoringCheck start(Workspace workspace, ControllerProcess controller) {
        String address = "127.0.0.1:" + workspace.freePort();
        Path config = workspace.write("monitoring.yml", """
                global: {scrape_interval: 1s, evaluation_interval: 1s}
                rule_files: ['%s']
                scrape_configs: [{job_name: trimtab, static_configs: [{targets: ['127.0.0.1:%d']}]}]
                """.formatted(RULES, controller.httpPort()));
        ChildProcess prometheus = workspace.start(
                "prometheus",
                List.of(
                        Programs.ofThisMachine().find(PROMETHEUS, "prometheus").toString(),
                        "--config.file=" + config,
                        "--storage.tsdb.path=" + workspace.directory().resolve("monitoring"),
                        "--web.listen-address=" + address),
                Map.of());
        return new MonitoringCheck(controller, prometheus, address);
    }

    public void verify() {
        long now = Instant.now().getEpochSecond();
        await("a scrape from now on, and each rule's evaluation")
                .atMost(PATIENCE)
                .ignoreExceptions()
                .failFast(prometheus::requireAlive)
                .untilAsserted(() -> {
                    assertThat(ask("query", "query", "timestamp(trimtab_leader) > " + now)
                                    .at("/data/result"))
                            .isNotEmpty();
                    assertThat(ask("rules", "type", "alert").findValuesAsText("health"))
                            .hasSameSizeAs(queries(RULES))
                            .containsOnly("ok");
                });
        assertSoftly(softly -> {
            Stream.of(RULES, DASHBOARD).flatMap(file -> queries(file).stream()).forEach(query -> verify(softly, query));
            MetricsReference.verify(softly, controller.metrics());
        });
    }

    private void verify(SoftAssertions softly, String query) {
        JsonNode answer = ask("query", "query", query);
        softly.assertThat(answer.path("status").asText())
                .as("%s: %s", query, answer.path("error"))
                .isEqualTo("success");
        List<MatchResult> selectors = SELECTOR.matcher(GROUPING.matcher(query).replaceAll(""))
                .results()
                .toList();
        softly.assertThat(selectors).as("the metrics of %s", query).isNotEmpty();
        for (MatchResult selector : selectors) {
            String metric = selector.group(1);
            if (metric.equals("trimtab_problem_age_seconds")) {
                // A healthy cluster has none. IncidentIT sees it, and AlertsIT the rules on it.
                continue;
            }
            // A metric that was never scraped has no labels, not even __name__.
            softly.assertThat(Fields.texts(ask("labels", "match[]", metric).path("data")))
                    .as("the scraped labels of %s, for %s", metric, query)
                    .contains("__name__")
                    .containsAll(LABEL.matcher(selector.group(2))
                            .results()
                            .map(label -> label.group(1))
                            .toList());
        }
    }

    /** With Grafana's variables filled in. */
    private static List<String> queries(Path file) {
        List<String> queries =
                Json.documents(MetricsReference.text(file)).getFirst().findValuesAsText("expr");
        assertThat(queries).as("the queries of %s", file).isNotEmpty();
        return queries.stream()
                .map(query -> query.replace("$__rate_interval", "1m").replace("$namespace", ".*"))
                .toList();
    }

    private JsonNode ask(String endpoint, String parameter, String value) {
        URI uri = URI.create("http://%s/api/v1/%s?%s=%s"
                .formatted(address, endpoint, URLEncoder.encode(parameter, UTF_8), URLEncoder.encode(value, UTF_8)));
        try (HttpClient http =
                HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
            return Json.MAPPER.readTree(http.send(
                            HttpRequest.newBuilder(uri).timeout(PATIENCE).build(), HttpResponse.BodyHandlers.ofString())
                    .body());
        } catch (IOException e) {
            throw new UncheckedIOException(prometheus.tail(5), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
