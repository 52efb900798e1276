package dev.trimtab.scaler.horizontal.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.metric.Metric;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.horizontal.replicas.AdapterReading;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import dev.trimtab.scaler.horizontal.spec.DeclaredAutoscalerTest;
import dev.trimtab.scaler.horizontal.spec.Floors;
import dev.trimtab.scaler.horizontal.spec.Status;
import dev.trimtab.testing.MockApiServer;
import io.fabric8.mockwebserver.http.MockResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AdaptersTest {
    private static final Instant NOW = Instant.parse("2025-01-01T00:00:00Z");
    private static final Duration PERIOD = Duration.ofSeconds(15);

    private static Autoscaler reading(String name, String metric) {
        Autoscaler it = DeclaredAutoscalerTest.read(Kind.HORIZONTAL_SCALER, "maxReplicas: 3, metrics: [" + metric + "]")
                .autoscaler();
        return new Autoscaler(
                Kind.HORIZONTAL_SCALER.ref(new Key("default", name), ""),
                1,
                it.target(),
                1,
                3,
                it.metrics(),
                null,
                Floors.NONE,
                Status.NONE);
    }

    private static Autoscaler external(String name) {
        return reading(
                name,
                "{type: External, external: {metric: {name: '" + name
                        + "', selector: {matchLabels: {a: b}}}, target: {value: 1}}}");
    }

    @Test
    void noSeriesNanAndARefusalAreFailuresAndEachCostsOneRequest() {
        try (MockApiServer server = new MockApiServer();
                Cluster cluster = new Cluster(server.api())) {
            Adapters adapters = new Adapters(cluster, InstantSource.fixed(NOW));
            Function<MockResponse, AdapterReading> read = answer -> {
                server.answer(_ -> answer);
                return adapters.read(
                        (Metric.Adapted) external("q?x&y").fetched().getFirst(), "default", "app=web");
            };
            Function<String, MockResponse> items = list ->
                    MockApiServer.json(Json.documents("{items: [" + list + "]}").getFirst());
            assertThat(Stream.of(
                                    items.apply(""),
                                    items.apply("{value: NaN}"),
                                    items.apply("{value: '1'}, {}"),
                                    items.apply("{value: -9223372036854775808m}"),
                                    MockApiServer.status(429, "slow down"))
                            .map(read))
                    .allMatch(AdapterReading.Failed.class::isInstance);
            assertThat(read.apply(items.apply("{value: '0'}, {value: 1500m}")))
                    .isEqualTo(new AdapterReading.Total(1500, NOW));
            assertThat(server.calls())
                    .hasSize(6)
                    .extracting(MockApiServer.Call::path)
                    .containsOnly(
                            "/apis/external.metrics.k8s.io/v1beta1/namespaces/default/q%3Fx&y?labelSelector=a%3Db");
        }
    }

    @Test
    void aNamespaceMetricIsAlwaysOfTheScalersOwn() {
        try (MockApiServer server = new MockApiServer();
                Cluster cluster = new Cluster(server.api())) {
            server.answer(_ -> MockApiServer.json(
                    "{\"preferredVersion\": {\"groupVersion\": \"custom.metrics.k8s.io/v1beta2\"}}"));
            Autoscaler autoscaler = reading(
                    "a",
                    "{type: Object, object: {describedObject: {apiVersion: v1, kind: Namespace, name: other}, metric: {name: m}, target: {type: Value, value: 1}}}");
            new Adapters(cluster, InstantSource.fixed(NOW))
                    .read((Metric.Adapted) autoscaler.fetched().getFirst(), "default", "app=web");
            assertThat(server.calls().getLast().path())
                    .isEqualTo("/apis/custom.metrics.k8s.io/v1beta2/namespaces/default/metrics/m");
        }
    }

    @Test
    void aFailingMetricIsFetchedOnceAPeriodHoweverOftenItIsAskedFor() throws InterruptedException {
        AtomicInteger fetches = new AtomicInteger();
        MetricFetches feeds = new MetricFetches(
                (_, _, _) -> new AdapterReading.Failed("429 number " + fetches.incrementAndGet()), PERIOD);
        Autoscaler autoscaler = external("q");
        Semaphore arrived = new Semaphore(0);
        for (int second = 0; second < 60; second++) {
            if (feeds.readings(autoscaler, "", NOW.plusSeconds(second), arrived::release)
                    .isEmpty()) {
                assertThat(arrived.tryAcquire(30, TimeUnit.SECONDS)).isTrue();
            }
        }
        assertThat(fetches).hasValue(4);
    }

    @Test
    void aSlowAdapterDelaysNoOtherScalerAndItsLateAnswerIsUsed() {
        CompletableFuture<AdapterReading> late = new CompletableFuture<>();
        MetricFetches feeds = new MetricFetches(
                (metric, _, _) -> metric.name().equals("slow") ? late.join() : new AdapterReading.Total(1, NOW),
                PERIOD);
        Autoscaler slow = external("slow");
        Autoscaler quick = external("quick");
        assertThat(feeds.readings(slow, "", NOW, () -> {})).isEmpty();
        await().until(() -> feeds.readings(quick, "", NOW, () -> {}).isPresent());
        assertThat(feeds.readings(slow, "", NOW.plusSeconds(20), () -> {})).isEmpty();
        late.complete(new AdapterReading.Total(2, NOW));
        await().until(() ->
                feeds.readings(slow, "", NOW.plusSeconds(21), () -> {}).isPresent());
    }

    @Test
    void anExternalMetricIsAskedForInLowerCase() {
        try (MockApiServer server = new MockApiServer();
                Cluster cluster = new Cluster(server.api())) {
            server.answer(call -> call.path().contains("/queue_depth?")
                    ? MockApiServer.json("{\"items\": [{\"value\": \"7\"}]}")
                    : MockApiServer.status(404, "no such metric"));

            assertThat(new Adapters(cluster, InstantSource.fixed(NOW))
                            .read(
                                    (Metric.Adapted)
                                            external("Queue_Depth").fetched().getFirst(),
                                    "default",
                                    "app=web"))
                    .isEqualTo(new AdapterReading.Total(7000, NOW));
        }
    }

    @Test
    void aNamespaceWhoseFetchesAllHangDelaysNoOther() {
        CompletableFuture<AdapterReading> late = new CompletableFuture<>();
        MetricFetches feeds = new MetricFetches(
                (_, namespace, _) -> namespace.equals("default") ? late.join() : new AdapterReading.Total(1, NOW),
                PERIOD);
        Autoscaler model = external("q");
        Autoscaler other = new Autoscaler(
                Kind.HORIZONTAL_SCALER.ref(new Key("other", "q"), ""),
                1,
                model.target(),
                1,
                3,
                model.metrics(),
                null,
                Floors.NONE,
                Status.NONE);

        IntStream.range(0, 200)
                .forEach(n -> assertThat(feeds.readings(external("slow" + n), "", NOW, () -> {}))
                        .isEmpty());

        await().until(() -> feeds.readings(other, "", NOW, () -> {}).isPresent());
        late.complete(new AdapterReading.Total(2, NOW));
    }
}
