package dev.trimtab.scaler.horizontal.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.platform.actuation.RateLimit;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.scaler.horizontal.replicas.Evaluation;
import dev.trimtab.scaler.horizontal.replicas.Scale;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import dev.trimtab.scaler.horizontal.spec.DeclaredAutoscalerTest;
import dev.trimtab.testing.MockApiServer;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ScalesTest {
    private final MockApiServer server = new MockApiServer();
    private final Cluster cluster = new Cluster(server.api());
    private final Scales scales =
            new Scales(cluster, new Writes(cluster.api(), Authority.ALWAYS, new RateLimit(1000, 1000)));
    private final Autoscaler autoscaler = DeclaredAutoscalerTest.read(Kind.HORIZONTAL_SCALER, "maxReplicas: 9")
            .autoscaler();

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void aBuiltInTargetIsReadWithNoCallAndOurWriteCountsUntilTheViewShowsIt() {
        show(1, 2);
        Scale scale = scales.read(autoscaler);
        assertThat(server.calls()).isEmpty();
        AtomicInteger version = new AtomicInteger();
        server.answer(call -> call.method().equals("PATCH") && version.get() == 1
                ? MockApiServer.status(409, "conflict")
                : MockApiServer.json(stored(2, version.incrementAndGet())));

        assertThat(scales.write(autoscaler, new Evaluation.Rescale(scale.target(), 2, 4))
                        .orElseThrow()
                        .done())
                .isTrue();
        assertThat(server.calls())
                .filteredOn(call -> call.method().equals("PATCH"))
                .extracting(call -> Fields.resourceVersion(call.body()))
                .containsExactly("1", "2");
        assertThat(scales.read(autoscaler).replicas()).isEqualTo(4);
        show(3, 7);
        assertThat(scales.read(autoscaler).replicas()).isEqualTo(7);
    }

    @Test
    void aDecisionIsVoidOnceSomebodyElseHasScaled() {
        show(1, 2);
        server.answer(_ -> MockApiServer.json(stored(8, 1)));
        assertThat(scales.write(
                        autoscaler,
                        new Evaluation.Rescale(scales.read(autoscaler).target(), 2, 4)))
                .isEmpty();
        assertThat(server.calls()).extracting(MockApiServer.Call::method).containsExactly("GET");
    }

    private static JsonNode stored(int replicas, int version) {
        return Json.documents("{metadata: {uid: u, resourceVersion: '%d'}, spec: {replicas: %d}}"
                        .formatted(version, replicas))
                .getFirst();
    }

    private void show(int generation, int replicas) {
        Views.put(
                cluster.view(),
                Json.documents(
                                "{kind: Deployment, metadata: {namespace: default, name: web, uid: u, generation: %d}, spec: {replicas: %d}}"
                                        .formatted(generation, replicas))
                        .getFirst());
    }
}
