package dev.trimtab.scaler.vertical.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.coordination.DemandHistory;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Selector;
import dev.trimtab.core.model.Table;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.platform.prometheus.Credentials;
import dev.trimtab.platform.prometheus.Prometheus;
import dev.trimtab.platform.prometheus.Trust;
import dev.trimtab.scaler.vertical.recommender.Advisor;
import dev.trimtab.scaler.vertical.recommender.OomKills;
import dev.trimtab.scaler.vertical.recommender.RecommenderConfig;
import dev.trimtab.scaler.vertical.recommender.Vectors;
import dev.trimtab.scaler.vertical.spec.FeatureGates;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.spec.VpaReader;
import dev.trimtab.scaler.vertical.target.Targets;
import dev.trimtab.testing.MockApiServer;
import java.net.URI;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PrometheusHistoryTest {
    private static final Instant NOW = Instant.parse("2025-01-20T00:00:00Z");

    @AutoClose
    private final MockApiServer server = new MockApiServer();

    private final ClusterView view = Views.of(
            "{kind: Deployment, metadata: {namespace: shop, name: web}, spec: {selector: {matchLabels: {app.kubernetes.io/name: web}}}}");
    private final Vpa vpa = new VpaReader(FeatureGates.ALL)
            .read(Json.documents(
                            "{metadata: {namespace: shop, name: web}, spec: {targetRef: {kind: Deployment, name: web}}}")
                    .getFirst());
    private final Advisor advisor = new Advisor(
            new Advisor.Context(
                    RecommenderConfig.DEFAULT, Duration.ofMinutes(1), view, new OomKills(), _ -> Optional.empty()),
            vpa);
    private final PrometheusHistory.Config config = new PrometheusHistory.Config(
            new Prometheus.Config(
                    URI.create(server.api().address()),
                    Credentials.NONE,
                    Trust.SYSTEM,
                    Duration.ofSeconds(30),
                    Map.of()),
            Duration.ofDays(8),
            Duration.ofHours(1),
            new PrometheusHistory.UsageSeries(
                    "cpu_seconds", "memory_bytes", "cadvisor", "namespace", "pod", "container"),
            new PrometheusHistory.LabelSeries("kube_pod_labels{job=\"ksm\"}[8d]", "label_", "namespace", "pod"));
    private final Targets targets = new Targets(view, new Table<>(), _ -> Optional.empty(), "kube-system");
    private final PrometheusHistory store = new PrometheusHistory(config, view, targets);

    @Test
    void aFailureIsReportedAndTheHistoryOfFormerPodsIsReadAtTheNextTry() {
        assertThat(loaded(NOW)).map(Decision::reason).hasValue(VerticalReason.HISTORY_INCOMPLETE);

        server.answer(call ->
                MockApiServer.json(Json.documents("{status: success, data: {result: [" + seriesFor(call.path()) + "]}}")
                        .getFirst()));
        assertThat(store.load(vpa, advisor, NOW.plusSeconds(30)))
                .as("not asked again within a minute")
                .isPresent();
        assertThat(loaded(NOW.plusSeconds(60))).isEmpty();

        assertThat(Vectors.recommend(advisor.history()).targets()).isEqualTo("main: cpu 587m, memory 879Mi");
        assertThat(server.calls())
                .extracting(call -> URLDecoder.decode(call.path(), UTF_8))
                .anyMatch(path ->
                        path.contains("last_over_time(kube_pod_labels{namespace=\"shop\",job=\"ksm\"}[691200s])"))
                .anyMatch(path ->
                        path.contains("rate(cpu_seconds{job=\"cadvisor\",namespace=\"shop\",pod=~\"web-old\","));
    }

    @Test
    void aPassNeverWaitsForAHistoryThatHangs() {
        server.answer(_ -> MockApiServer.json("{}").setBodyDelay(Duration.ofMinutes(5)));

        assertThat(store.load(vpa, advisor, NOW)).map(Decision::reason).hasValue(CommonReason.WAITING);
    }

    @Test
    void aHistoryWithAWarningCountsAsMissing() {
        server.answer(call ->
                MockApiServer.json(Json.documents("{status: success, warnings: [a store is down], data: {result: ["
                                + seriesFor(call.path()) + "]}}")
                        .getFirst()));

        assertThat(loaded(NOW).orElseThrow().message()).contains("No target falls", "a store is down");
        assertThat(advisor.history().save()).isEmpty();
    }

    @Test
    void theDemandOfAllPodsIsReadBackToo() {
        String series =
                "{metric: {namespace: shop, pod: %s, container: main, label_app_kubernetes_io_name: web}, values: "
                        + IntStream.rangeClosed(-24, 0)
                                .mapToObj(step -> "[" + (NOW.getEpochSecond() + 300L * step) + ", '0.5']")
                                .toList()
                        + "}";
        server.answer(_ -> MockApiServer.json(Json.documents("{status: success, data: {result: ["
                        + series.formatted("web-a") + "," + series.formatted("web-b") + "]}}")
                .getFirst()));
        DemandHistory oneCore = new DemandHistory();
        IntStream.rangeClosed(-24, 0)
                .forEach(step -> oneCore.add(NOW.plusSeconds(300L * step), 1000, Duration.ofMinutes(5)));

        PastUsage.Past past = new PastUsage(config, view, targets)
                .read(vpa, Selector.parse("app.kubernetes.io/name=web"), advisor.blankHistory(vpa), List.of(""), NOW);

        assertThat(past.demand().get(""))
                .usingRecursiveComparison()
                .isEqualTo(oneCore)
                .isNotEqualTo(new DemandHistory());
    }

    /** Starts the reading, and takes its result. */
    private Optional<Decision> loaded(Instant now) {
        Future<Key> arrival = store.arrivals().toUni().subscribeAsCompletionStage();
        assertThat(store.load(vpa, advisor, now)).isPresent();
        assertThat(arrival).succeedsWithin(Duration.ofMinutes(1));
        return store.load(vpa, advisor, now);
    }

    private static String seriesFor(String query) {
        String series =
                "{metric: {namespace: shop, pod: %s, container: main, label_app_kubernetes_io_name: %s}, values: [[%d, '%s']]}";
        long time = NOW.getEpochSecond() - 3600;
        return series.formatted("web-old", "web", time, query.contains("cpu_seconds") ? "0.5" : "790e6") + ","
                + series.formatted("db-0", "db", time, "9e9");
    }
}
