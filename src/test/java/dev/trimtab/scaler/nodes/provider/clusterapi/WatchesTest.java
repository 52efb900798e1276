package dev.trimtab.scaler.nodes.provider.clusterapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.testing.MockApiServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WatchesTest {
    private volatile Instant now = Instant.EPOCH;
    private volatile int answer;

    @AutoClose
    final MockApiServer server = new MockApiServer();

    @AutoClose
    final Cluster cluster = new Cluster(server.api());

    @AutoClose
    final Watches watches =
            new Watches(cluster, ClusterApiConfig.read(List.of(), Map.of("CAPI_VERSION", "v1beta1")), () -> now);

    @ParameterizedTest
    @ValueSource(strings = {"machinedeployments", "machinepools"})
    void theFirstRefreshWaitsForEveryKindOfGroup(String plural) {
        start(plural, 504);
        awaitFailureOf(plural);

        answer = 200;
        awaitReady();
        assertThat(watches.scalables()).hasSize(3);
    }

    @Test
    void aKindThatWeMayNotListHidesOnlyItsOwnGroups() {
        start("machinepools", 403);

        awaitReady();
        assertThat(watches.scalables()).hasSize(2);
    }

    @Test
    void aKindWhoseListKeepsFailingHoldsTheOthersForAMinute() {
        start("machinepools", 500);
        awaitFailureOf("machinepools");

        now = now.plusSeconds(60);
        awaitReady();
    }

    private void awaitFailureOf(String plural) {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> watches.waitingFor().orElse("").contains("cannot list " + plural));
    }

    private void awaitReady() {
        await().atMost(Duration.ofMinutes(1)).until(() -> watches.waitingFor().isEmpty());
    }

    /** Each kind has one object, and the list of one kind is answered with a status of its own. */
    private void start(String plural, int status) {
        answer = status;
        server.answer(call -> {
            String path = call.path().replaceFirst("\\?.*", "");
            if (path.endsWith("/v1beta1")) {
                return MockApiServer.json(Json.tree(Map.of(
                        "resources",
                        Stream.of("Machine", "MachineSet", "MachineDeployment", "MachinePool")
                                .map(kind -> Map.of("kind", kind, "name", kind.toLowerCase(Locale.ROOT) + "s"))
                                .toList())));
            }
            int code = path.endsWith(plural) ? answer : 200;
            if (code != 200) {
                return MockApiServer.status(code, "cannot list " + plural);
            }
            return MockApiServer.json(
                    call.path().contains("watch=true")
                            ? ""
                            : Json.documents(
                                            "{metadata: {resourceVersion: '7'}, items: [{metadata: {namespace: ns, name: one}, spec: {replicas: 1}}]}")
                                    .getFirst());
        });
        watches.start();
    }
}
