package dev.trimtab.platform.actuation;

import static dev.trimtab.testing.MockApiServer.json;
import static dev.trimtab.testing.MockApiServer.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.testing.MockApiServer;
import io.fabric8.mockwebserver.http.MockResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ElectionTest {
    private static final Election.Timing QUICK =
            new Election.Timing(Duration.ofSeconds(3), Duration.ofSeconds(2), Duration.ofMillis(100));

    private final MockApiServer server = new MockApiServer();
    private final List<Election> elections = new ArrayList<>();
    private @Nullable ObjectNode lease;
    private int version;
    private volatile String writesFailFor = "nobody";

    @BeforeEach
    void serve() {
        server.answer(this::store);
    }

    @AfterEach
    void stop() {
        elections.forEach(Election::close);
        server.close();
    }

    @Test
    void aLeaderThatCannotRenewStopsBeforeTheOtherStartsWhateverTheirClocksSay() {
        Election first = stand("first", Instant.parse("2001-01-01T00:00:00Z"));
        await().until(() -> first.won().isDone());
        Election second = stand("second", Instant.parse("2030-01-01T00:00:00Z"));
        CompletableFuture<Boolean> firstStillLed =
                second.won().thenApply(_ -> first.refusal().isEmpty());

        writesFailFor = "first";
        await().until(firstStillLed::isDone);
        assertThat(firstStillLed).isCompletedWithValue(false);
        assertThat(first.lost()).isDone();
        assertThat(second.refusal()).isEmpty();
    }

    @Test
    void aLeaderThatStopsReleasesTheLease() {
        Election first = stand("first", Instant.EPOCH);
        await().until(() -> first.won().isDone());
        first.close();
        assertThat(first.refusal()).isPresent();
        assertThat(server.api().get("/lease").body().at("/spec/holderIdentity").asText())
                .isEmpty();
        Election again = stand("first-restarted", Instant.EPOCH);
        await().until(() -> again.won().isDone());
    }

    private Election stand(String identity, Instant wallClock) {
        Election election = new Election(
                server.api(), new Key("kube-system", "trimtab"), identity, QUICK, InstantSource.fixed(wallClock));
        elections.add(election);
        election.start(_ -> {});
        return election;
    }

    private synchronized MockResponse store(MockApiServer.Call call) {
        if (call.method().equals("GET")) {
            return lease == null ? status(404, "not found") : json(lease);
        }
        if (call.body().at("/spec/holderIdentity").asText().equals(writesFailFor)) {
            return status(500, "cannot write");
        }
        if (lease != null && !Fields.resourceVersion(call.body()).equals(Fields.resourceVersion(lease))) {
            return status(409, "conflict");
        }
        lease = (ObjectNode) call.body().deepCopy();
        lease.withObject("/metadata").put("resourceVersion", Integer.toString(++version));
        return json(lease);
    }
}
