package dev.trimtab.platform.prometheus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.platform.prometheus.Prometheus.TimeSeries;
import dev.trimtab.scaler.predictive.Backend;
import dev.trimtab.scaler.predictive.source.Subjects;
import dev.trimtab.scaler.predictive.source.prometheus.PrometheusSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrometheusTest {
    private static final Instant NOW = Instant.ofEpochSecond(1_800_000_000);

    @AutoClose
    private final Backend backend = new Backend();

    @Test
    void aTokenFileIsReadForEachRequest(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("token"), "one\n");
        Prometheus client = client(new Credentials.TokenFile(file));
        var _ = ask(client);
        Files.writeString(file, "two");
        var _ = ask(client);

        assertThat(backend.calls())
                .extracting(call -> call.headers().get("authorization"))
                .containsExactly("Bearer one", "Bearer two");
    }

    @Test
    void nanAndInfinityAreNoSamples() {
        backend.serve(
                "up",
                second -> second == NOW.getEpochSecond() ? 0 : second % 2 == 0 ? Double.NaN : Double.POSITIVE_INFINITY);

        assertThat(ask(client(Credentials.NONE)).getFirst().samples()).containsExactly(new TimeSeries.Sample(NOW, 0));
    }

    @Test
    void whatIsNoResultIsAFailureWithoutSecrets() {
        Map.of(
                        new Backend.Response(302, Map.of("Location", backend.address() + "/elsewhere"), ""),
                        "a redirect",
                        new Backend.Response(401, Map.of(), "{\"error\": \"token hush is wrong\"}"),
                        "credentials were refused",
                        new Backend.Response(502, Map.of(), "<html>"),
                        "HTTP 502",
                        Backend.ok("<html>"),
                        "no query result")
                .forEach((response, message) -> {
                    backend.answer("up", _ -> response);
                    assertThatThrownBy(() -> ask(client(new Credentials.Bearer("hush"))))
                            .hasMessageContaining(message)
                            .hasMessageNotContaining("hush");
                });
        assertThat(backend.calls()).hasSize(4);
        assertThatThrownBy(() -> ask(client(new Credentials.Bearer("hu\nsh"))))
                .isInstanceOf(QueryFailure.class)
                .hasMessageNotContaining("sh\"");
        assertThatThrownBy(() -> BoundedHttp.address("--url", "http://me:hush@localhost"))
                .isInstanceOf(BadInput.class)
                .hasMessageNotContaining("hush");
    }

    @Test
    void aReplyIsLimitedInSizeAndTime() {
        backend.answer("large", _ -> Backend.ok(" ".repeat(2 << 20)));
        backend.answer("slow", call -> {
            Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(2));
            return Backend.noSeries(call);
        });

        assertThatThrownBy(() -> new BoundedHttp("It", backend.address(), Trust.SYSTEM, Duration.ofMinutes(1))
                        .get("/api/v1/query?query=large", Map.of()))
                .hasMessageContaining("larger than 1 MiB");
        assertThatThrownBy(() -> new BoundedHttp("It", backend.address(), Trust.SYSTEM, Duration.ofMillis(100))
                        .get("/api/v1/query?query=slow", Map.of()))
                .hasMessage("It did not answer within 100ms");
    }

    @Test
    void aPartialAnswerIsNoReading() {
        backend.answer(
                "cpu",
                call -> Backend.ok(Backend.series(call, _ -> 1)
                        .body()
                        .replaceFirst("\\{", "{\"warnings\": [\"a store is down\"], ")));
        PrometheusSource source = new PrometheusSource(config(Credentials.NONE));

        assertThatThrownBy(() -> source.recent(Subjects.of(Subjects.CPU_50), NOW))
                .hasMessageContaining("a store is down");
    }

    @Test
    void aHistoryThatIsMarkedAsPartialIsMissingButAdviceOnTheQueryIsNot() {
        PrometheusSource source = new PrometheusSource(config(Credentials.NONE));
        Consumer<String> marked = field -> backend.answer(
                "cpu", call -> Backend.ok(Backend.series(call, _ -> 1).body().replaceFirst("\\{", "{" + field + ", ")));

        marked.accept("\"isPartial\": true");
        assertThatThrownBy(() -> source.history(Subjects.of(Subjects.CPU_50), NOW.minusSeconds(3600), NOW))
                .hasMessageContaining("isPartial");

        marked.accept("\"warnings\": [\"PromQL info: metric might not be a counter\"]");
        assertThat(source.history(Subjects.of(Subjects.CPU_50), NOW.minusSeconds(3600), NOW)
                        .size())
                .isEqualTo(13);
    }

    private Prometheus client(Credentials credentials) {
        return new Prometheus(config(credentials));
    }

    private Prometheus.Config config(Credentials credentials) {
        return new Prometheus.Config(backend.address(), credentials, Trust.SYSTEM, Duration.ofMinutes(1), Map.of());
    }

    private static List<TimeSeries> ask(Prometheus client) {
        List<TimeSeries> all = new ArrayList<>();
        client.range("up", NOW.minusSeconds(2), NOW, Duration.ofSeconds(1), all::add);
        return all;
    }
}
