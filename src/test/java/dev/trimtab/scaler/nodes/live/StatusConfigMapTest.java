package dev.trimtab.scaler.nodes.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.platform.actuation.RateLimit;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.nodes.FakeGroup;
import dev.trimtab.scaler.nodes.World;
import dev.trimtab.testing.MockApiServer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StatusConfigMapTest {
    @AutoClose
    private final MockApiServer server = new MockApiServer();

    private final World world = new World();
    private final StatusConfigMap status = new StatusConfigMap(
            new Writes(server.api(), Authority.ALWAYS, new RateLimit(1000, 1000)), new Key("kube-system", "status"));

    @BeforeEach
    void start() {
        server.answer(call -> MockApiServer.json(call.body()));
        world.group("123", 1, 5, 1).mood = FakeGroup.Mood.REFUSES;
    }

    @Test
    void timestampsAloneAreWrittenOnceAMinute() {
        IntStream.range(0, 13).forEach(_ -> write());

        assertThat(server.calls()).hasSize(2);
        assertThat(latest().at("/clusterWide/health/lastProbeTime").asText()).isEqualTo("2026-01-01T00:01:05Z");
        assertThat(latest().at("/clusterWide/health/lastTransitionTime").asText())
                .isEqualTo("2026-01-01T00:00:05Z");
    }

    @Test
    void aChangeIsWrittenAtOnceInClusterAutoscalersLayout() {
        write();
        world.cluster.deploy("web", 2, "3");
        write();

        assertThat(latest().path("time").asText()).isEqualTo("2026-01-01 00:00:10.000000000 +0000 UTC");
        String times = "lastProbeTime: '2026-01-01T00:00:10Z', lastTransitionTime: '2026-01-01T00:00:";
        assertThat(latest().at("/nodeGroups/0"))
                .isEqualTo(Json.documents("""
                name: "123"
                health: {status: Healthy, cloudProviderTarget: 1, minSize: 1, maxSize: 5, %1$s05Z',
                  nodeCounts: {registered: {total: 1, ready: 1, notStarted: 0}, longUnregistered: 0, unregistered: 0}}
                scaleUp: {status: Backoff, backoffInfo: {errorCode: Quota, errorMessage: the quota is used up}, %1$s10Z'}
                scaleDown: {status: NoCandidates, %1$s05Z'}
                """.formatted(times)).getFirst());
    }

    private void write() {
        world.tick();
        status.write(world.pass().status(), world.now);
    }

    private JsonNode latest() {
        return Json.documents(server.calls().getLast().body().at("/data/status").asText())
                .getFirst();
    }
}
