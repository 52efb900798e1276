package dev.trimtab.platform.reporting;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.platform.actuation.RateLimit;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.testing.MockApiServer;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class EventWriterTest {
    private final MockApiServer server = new MockApiServer();
    private final EventWriter events =
            new EventWriter(new Writes(server.api(), Authority.ALWAYS, new RateLimit(1000, 1000)));

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void aRepeatRaisesTheCountAndAFloodIsCutOff() {
        server.answer(_ -> MockApiServer.json("{}"));
        Decision decision = Decision.hold(
                        Instant.EPOCH,
                        Scaler.NODES,
                        Kind.NODE.ref(Key.clusterWide("n1"), "u1"),
                        CommonReason.STALE_VIEW,
                        "why")
                .asWarning();
        IntStream.range(0, 40).forEach(_ -> events.write(decision));

        List<MockApiServer.Call> calls = server.calls();
        assertThat(calls).hasSize(25);
        assertThat(calls.getFirst().path()).isEqualTo("/api/v1/namespaces/default/events");
        assertThat(calls.getFirst().body().toString())
                .contains("\"Warning\"", "\"StaleView\"", "\"cluster-autoscaler\"");
        assertThat(calls.getLast().method()).isEqualTo("PATCH");
        assertThat(calls.getLast().body().path("count").asInt()).isEqualTo(25);
    }
}
