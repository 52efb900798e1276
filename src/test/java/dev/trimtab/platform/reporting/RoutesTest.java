package dev.trimtab.platform.reporting;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.context.Platform;
import dev.trimtab.platform.reporting.explain.ExplainRoute;
import dev.trimtab.platform.reporting.explain.Explainer;
import dev.trimtab.platform.reporting.history.DecisionHistory;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The routes of {@code --http-port}, on Quarkus's own server. */
@QuarkusTest
class RoutesTest {
    private static final Journal JOURNAL = new Journal(Set.of(Scaler.NODES));
    private static final AtomicBoolean LEADING = new AtomicBoolean();
    private static boolean routed;

    @Inject
    Platform platform;

    @TestHTTPResource
    URI server;

    @BeforeEach
    void route() {
        LEADING.set(true);
        if (!routed) {
            routed = true;
            new MetricsRoute(platform::scrape, "good"::equals).addTo(platform.http());
            new DecisionRoutes(JOURNAL).addTo(platform.http());
            ClusterView view = new ClusterView();
            new ExplainRoute(
                            new Explainer(JOURNAL, new DecisionHistory(view), view),
                            null,
                            LEADING::get,
                            InstantSource.system())
                    .addTo(platform.http());
            JOURNAL.record(Stream.of("first", "second")
                    .map(name -> Decision.of(
                            Instant.EPOCH,
                            Scaler.NODES,
                            Kind.NODE.ref(Key.clusterWide(name), name),
                            Action.DRAIN,
                            CommonReason.RUNNING,
                            "Removing node " + name))
                    .toList());
        }
    }

    @Test
    void theFeedIsNewestFirstAndGoesOnFromASequenceNumber() throws Exception {
        assertThat(Json.parse(get("/api/decisions").body()).findValuesAsText("message"))
                .containsExactly("Would remove node second", "Would remove node first");
        assertThat(Json.parse(get("/api/decisions?after=1").body())).hasSize(1);
        assertThat(get("/api/decisions?after=soon").statusCode()).isEqualTo(400);
    }

    @Test
    void onlyTheLeaderExplainsAndItSaysWhichScalersAreObserved() throws Exception {
        HttpResponse<String> answer = get("/api/explain?kind=node&name=first");
        assertThat(answer.body()).contains("node first").doesNotContain("node second");
        assertThat(answer.headers().firstValue(ExplainRoute.OBSERVING_HEADER)).contains("nodes");

        LEADING.set(false);
        assertThat(get("/api/explain?kind=node&name=first").statusCode()).isEqualTo(503);
    }

    @Test
    void aTenantsExternalValuesAreShownOnlyForATokenThatMayReadThem() throws Exception {
        Gauges gauges = new Gauges(platform.metrics(), "trimtab.test.value", "For a test");
        gauges.set(1, MetricsRoute.METRIC_TYPE, "cpu");
        gauges.set(2, MetricsRoute.METRIC_TYPE, MetricsRoute.GUARDED);

        assertThat(get("/metrics", "Authorization", "Bearer bad").body())
                .contains("metric_type=\"cpu\"")
                .doesNotContain("metric_type=\"external\"");
        assertThat(get("/metrics", "Authorization", "Bearer good").body()).contains("metric_type=\"external\"");
    }

    private HttpResponse<String> get(String path, String... headers) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(server.resolve(path));
        try (HttpClient client = HttpClient.newHttpClient()) {
            return client.send(
                    (headers.length == 0 ? request : request.headers(headers)).build(),
                    HttpResponse.BodyHandlers.ofString());
        }
    }
}
