package dev.trimtab.scaler.predictive.source.datadog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trimtab.api.predictive.MetricProvider;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Selector;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.prometheus.QueryFailure;
import dev.trimtab.scaler.predictive.Backend;
import dev.trimtab.scaler.predictive.forecast.Series;
import dev.trimtab.scaler.predictive.publishing.MetricSample;
import dev.trimtab.scaler.predictive.source.Subject;
import dev.trimtab.scaler.predictive.source.Subjects;
import dev.trimtab.testing.MockApiServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class DatadogSourceTest {
    private static final DatadogKeys KEYS = new DatadogKeys("api-hush", "app-hush");
    private static final Subject CPU = Subjects.of(Subjects.CPU_50);

    @AutoClose
    private final Backend backend = new Backend();

    private Instant now = Instant.parse("2026-03-10T09:02:30Z");
    private final Datadog site = new Datadog(backend.address(), () -> now);
    private final DatadogSource source = new DatadogSource(site, KEYS, "uid");

    @Test
    void historyComesADayAtATimeInCoresWithItsGaps() {
        long gap = Instant.parse("2026-03-09T12:00:00Z").getEpochSecond();
        backend.serve("cpu", second -> second == gap || second < now.getEpochSecond() - 2 * 86_400 ? Double.NaN : 5e8);
        Series history = source.history(CPU, now.minus(Duration.ofDays(22)), now);

        assertThat(history.value(history.indexOf(Instant.ofEpochSecond(gap)))).isNaN();
        assertThat(history.value(0)).isEqualTo(0.5);
        assertThat(history.end()).isEqualTo("2026-03-10T08:55:00Z");
        assertThat(backend.calls())
                .as("two days, and three of silence")
                .hasSize(5)
                .allSatisfy(call -> {
                    assertThat(call.query())
                            .isEqualTo(
                                    "sum:kubernetes.cpu.usage.total{kube_deployment:web,kube_namespace:shop,kube_system_uid:uid}.rollup(avg,300)");
                    assertThat(call.headers())
                            .containsEntry("dd-api-key", "api-hush")
                            .containsEntry("dd-application-key", "app-hush");
                });
    }

    @Test
    void theRunningMinuteIsLeftOutSinceHostsAreStillMissingFromIt() {
        backend.serve("cpu", second -> second > now.getEpochSecond() - 60 ? 1e8 : 5e8);

        assertThat(source.recent(CPU, now).getLast())
                .isEqualTo(new MetricSample(Instant.parse("2026-03-10T09:02:00Z"), 0.5));
    }

    @Test
    void afterA429NothingIsAskedUntilTheReset() {
        backend.answer("cpu", _ -> new Backend.Response(429, Map.of("X-RateLimit-Reset", "90"), "{}"));
        for (int i = 0; i < 3; i++) {
            assertThatThrownBy(() -> source.recent(CPU, now))
                    .isInstanceOfSatisfying(
                            QueryFailure.class,
                            failure -> assertThat(failure.retryAfter()).isPositive());
            now = now.plusSeconds(30);
        }
        assertThat(backend.calls()).hasSize(1);

        backend.answer("cpu", Backend::noSeries);
        assertThat(source.recent(CPU, now)).isEmpty();
    }

    @Test
    void theLastQueryOfAPeriodIsUsedAndPausesOnlyItsOrganisation() {
        backend.answer(
                "cpu",
                call -> new Backend.Response(
                        200,
                        Map.of("X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "20"),
                        Backend.series(call, _ -> 1e9).body()));

        assertThat(source.recent(CPU, now)).isNotEmpty();
        assertThatThrownBy(() -> source.recent(CPU, now)).hasMessageContaining("rate limit");
        assertThat(new DatadogSource(site, new DatadogKeys("other", "keys"), "uid").recent(CPU, now))
                .isNotEmpty();
    }

    @Test
    void anErrorInsideA200IsAFailureThatQuotesNoKey() {
        backend.answer(
                "cpu", _ -> Backend.ok("{\"status\": \"error\", \"error\": \"bad key app-hush\", \"series\": []}"));

        assertThatThrownBy(() -> source.recent(CPU, now)).hasMessage("Datadog answered HTTP 200: bad key ***");
    }

    @Test
    void noNameOrTagLeavesItsPlaceOrTheNamespace() {
        assertThat(DatadogQuery.of(
                        Subjects.external("mysql.rows", Selector.parse("db in (a,b),!test,kube_namespace=shop")),
                        "uid",
                        Duration.ofMinutes(1)))
                .isEqualTo("sum:mysql.rows{db IN (a,b) AND kube_namespace:shop AND NOT test:*}.rollup(avg,60)");
        assertThat(List.of(
                        Subjects.external("a{*}+sum:b", Selector.EVERYTHING),
                        Subjects.external("a", Selector.matching(Map.of("db", "a} + b{*"))),
                        Subjects.external("a", Selector.parse("Kube_Namespace=bank"))))
                .allSatisfy(subject ->
                        assertThatThrownBy(() -> source.recent(subject, now)).isInstanceOf(QueryFailure.class));
        assertThat(backend.calls()).isEmpty();
    }

    @Test
    void forecastsAreSubmittedWithTheApiKeyAloneAndGetTheirBasesUnit() {
        site.submit(KEYS, Map.of("twin", Quantity.parse("1500m")), List.of("a:b"), now);
        site.copyUnit(KEYS, "base", List.of("twin"));

        assertThat(backend.calls().getFirst().headers())
                .containsKey("dd-api-key")
                .doesNotContainKey("dd-application-key");
        assertThat(backend.calls().getFirst().body())
                .isEqualTo("{\"series\":[{\"metric\":\"twin\",\"type\":\"gauge\",\"points\":[[" + now.getEpochSecond()
                        + ",1.5]],\"tags\":[\"a:b\"]}]}");
        assertThat(backend.calls().getLast())
                .satisfies(call -> assertThat(call.method() + call.path() + call.body())
                        .startsWith("PUT/api/v1/metrics/twin")
                        .contains("request"));
    }

    @Test
    void aSecretThatItsNamespaceHasNotGrantedIsNamed() {
        try (MockApiServer server = new MockApiServer()) {
            server.answer(_ -> MockApiServer.status(403, "forbidden"));
            MetricProvider.Datadog declared = Json.bind(
                    Json.documents("{keysFrom: [{secretRef: {name: keys}}]}").getFirst(), MetricProvider.Datadog.class);

            assertThatThrownBy(() -> new KeyStore(server.api()).of("shop", declared))
                    .hasMessageContaining("Secret shop/keys; grant");
        }
    }
}
