package dev.trimtab.platform.cluster;

import static dev.trimtab.testing.MockApiServer.json;
import static dev.trimtab.testing.MockApiServer.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.PodUsage;
import dev.trimtab.testing.MockApiServer;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class UsagePollerTest {
    private final MockApiServer server = new MockApiServer();
    private final Cluster cluster = new Cluster(server.api());
    private final UsagePoller poller = new UsagePoller(cluster, InstantSource.fixed(Instant.EPOCH));

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void nothingIsAskedWhileNobodyNeedsUsage() {
        poller.neededWhile(() -> false);
        poller.poll();
        assertThat(server.calls()).isEmpty();
    }

    @Test
    void aReaderThatIsNotDueKeepsTheLastPollAndCausesNoOther() {
        AtomicBoolean due = new AtomicBoolean(true);
        poller.neededWhile(() -> true, due::get);
        server.answer(_ -> json("{\"metadata\": {}, \"items\": []}"));
        poller.poll();
        due.set(false);
        poller.poll();
        assertThat(server.calls()).hasSize(1);
        assertThat(cluster.view().usage().failure()).isNull();
    }

    @Test
    void aNewReaderNeverTakesAPollThatTheTimerHasPassedOver() {
        poller.neededWhile(() -> true, () -> false);
        server.answer(_ -> json("{\"metadata\": {}, \"items\": []}"));
        assertThat(poller.requireCurrent(Runnable::run)).isFalse();
        assertThat(poller.requireCurrent(Runnable::run)).isTrue();
        poller.poll();
        assertThat(poller.requireCurrent(Runnable::run)).isFalse();
        assertThat(server.calls()).hasSize(2);
    }

    @Test
    void whatCannotBeReadIsMissingAndNeverZero() {
        poller.neededWhile(() -> true);
        server.answer(_ -> json("""
                {"metadata": {}, "items": [
                  {"metadata": {"namespace": "n", "name": "a"}, "timestamp": "2026-01-01T00:00:00Z", "window": "15.02s",
                   "containers": [{"name": "c", "usage": {"cpu": "499000001n"}}]},
                  {"metadata": {"namespace": "n", "name": "b"}, "timestamp": "2026-01-01T00:00:00Z", "window": "15s",
                   "containers": [{"name": "c", "usage": {"cpu": "NaN"}}]}]}"""));
        poller.poll();
        assertThat(cluster.view().usage().pods().values())
                .singleElement()
                .satisfies(pod -> assertThat(pod.containers())
                        .containsExactly(new PodUsage.ContainerUsage("c", 500, PodUsage.ContainerUsage.ABSENT)));

        server.answer(_ -> status(503, "service unavailable"));
        poller.poll();
        assertThat(cluster.view().usage().pods()).isEmpty();
        assertThat(cluster.view().usage().failure()).contains("metrics.k8s.io", "service unavailable");
    }

    @Test
    void anItemOfAnyShapeLeavesTheNextOneWhole() {
        poller.neededWhile(() -> true);
        server.answer(_ -> json("""
            {"items": [
              {"metadata": [{"name": "x"}], "timestamp": {"a": [1]}, "containers": {"name": "c"}},
              {"containers": [null, [1], {"usage": 5}], "window": null},
              {"containers": [{"usage": {"gpu": {"cpu": "9"}, "memory": 1024, "cpu": 2}, "name": "c"}], "window": "15s",
               "timestamp": "2026-01-01T00:00:00Z", "metadata": {"labels": {"name": "x"}, "name": "a", "namespace": "n"}}],
             "metadata": {}}"""));
        poller.poll();
        assertThat(cluster.view().usage().pods().values())
                .containsExactly(new PodUsage(
                        new Key("n", "a"),
                        Instant.parse("2026-01-01T00:00:00Z"),
                        Duration.ofSeconds(15),
                        List.of(new PodUsage.ContainerUsage("c", 2000, 1024))));
    }
}
