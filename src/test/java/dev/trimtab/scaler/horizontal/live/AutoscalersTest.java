package dev.trimtab.scaler.horizontal.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trimtab.core.coordination.ReplicaTargets;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.testing.MockApiServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class AutoscalersTest {
    private static final String HPAS = """
            metadata: {resourceVersion: '1'}
            items:
            - metadata: {namespace: default, name: ihpa-web, annotations: {trimtab.dev/declared-min-replicas: '2'}}
              spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 7, maxReplicas: 9}
            """;

    @Test
    void replicaTargetsGiveTheDeclaredMinimumAlsoWithoutOurCrd() {
        try (MockApiServer server = new MockApiServer();
                Cluster cluster = new Cluster(server.api())) {
            server.answer(call -> call.path().contains("horizontalpodautoscalers?limit")
                    ? MockApiServer.json(Json.documents(HPAS).getFirst())
                    : MockApiServer.status(404, "not found"));
            Autoscalers autoscalers = new Autoscalers(cluster);
            await().atMost(Duration.ofSeconds(30))
                    .until(() ->
                            autoscalers.hpas().synced() && autoscalers.scalers().absent());

            assertThat(autoscalers.of(new Ref.Id("Deployment", new Key("default", "web"))))
                    .contains(new ReplicaTargets.Target(
                            Kind.HPA.ref(new Key("default", "ihpa-web"), ""),
                            2,
                            9,
                            List.of(new ReplicaTargets.Utilization("cpu", "", 80))));
            assertThat(autoscalers.of(new Ref.Id("Deployment", new Key("other", "web"))))
                    .isEmpty();
        }
    }
}
