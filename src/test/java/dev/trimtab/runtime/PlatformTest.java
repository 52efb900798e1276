package dev.trimtab.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trimtab.core.model.Failure;
import dev.trimtab.platform.context.Platform;
import dev.trimtab.platform.reporting.Gauges;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@QuarkusTest
class PlatformTest {
    @Inject
    Platform platform;

    @TestHTTPResource
    URI server;

    @Test
    void aReplicaThatCannotServeYetIsAliveAndSaysWhatItWaitsFor() throws Exception {
        platform.readyWhen(() -> Optional.of("no certificate yet"));
        assertThat(get("/q/health/live").statusCode()).isEqualTo(200);
        assertThat(get("/q/health/ready"))
                .matches(reply -> reply.statusCode() == 503 && reply.body().contains("no certificate yet"));
        platform.readyWhen(Optional::empty);
        assertThat(get("/q/health/ready").statusCode()).isEqualTo(200);
    }

    @Test
    void aDeletedObjectsSeriesLeaveTheMetricsPage() throws Exception {
        Gauges gauges = new Gauges(platform.metrics(), "trimtab.test.replicas", "For a test");
        gauges.set(3, "name", "kept", "state", "desired");
        gauges.set(4, "name", "gone", "state", "desired");
        gauges.drop("name", "gone");
        assertThat(get("/metrics").body())
                .contains("trimtab_test_replicas{name=\"kept\",state=\"desired\"} 3.0")
                .doesNotContain("name=\"gone\"");
    }

    @Test
    void aJobThatFailsRunsAgain() {
        AtomicInteger runs = new AtomicInteger();
        platform.every("test", Duration.ofSeconds(1), () -> {
            if (runs.incrementAndGet() == 1) {
                throw new Failure("the first run fails");
            }
        });
        await().atMost(Duration.ofSeconds(30)).until(() -> runs.get() >= 2);
    }

    private HttpResponse<String> get(String path) throws Exception {
        try (HttpClient client = HttpClient.newHttpClient()) {
            return client.send(
                    HttpRequest.newBuilder(server.resolve(path)).build(), HttpResponse.BodyHandlers.ofString());
        }
    }
}
