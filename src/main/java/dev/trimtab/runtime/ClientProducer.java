package dev.trimtab.runtime;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trimtab.platform.cluster.connection.Connection;
import dev.trimtab.scaler.predictive.live.operator.SlimSerialization;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.quarkus.kubernetes.client.KubernetesClientObjectMapper;
import io.vertx.core.Vertx;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** Gives Quarkus and the operator SDK a client for the cluster that the command line has chosen. */
@Singleton
final class ClientProducer {
    private static final AtomicReference<Optional<Connection>> CHOSEN = new AtomicReference<>(Optional.empty());

    static void choose(Connection connection) {
        CHOSEN.set(Optional.of(connection));
    }

    @Produces
    @ApplicationScoped
    KubernetesClient client(@KubernetesClientObjectMapper ObjectMapper mapper, Vertx vertx) {
        return CHOSEN.get()
                .orElseThrow()
                .client(vertx)
                .withKubernetesSerialization(new SlimSerialization(mapper))
                .build();
    }

    void close(@Disposes KubernetesClient client) {
        client.close();
    }
}
