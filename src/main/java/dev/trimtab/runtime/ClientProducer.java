package dev.trimtab.runtime;

import dev.trimtab.cluster.connection.Connection;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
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
    KubernetesClient client(KubernetesSerialization serialization, Vertx vertx) {
        return CHOSEN.get()
                .orElseThrow()
                .client(vertx)
                .withKubernetesSerialization(serialization)
                .build();
    }

    void close(@Disposes KubernetesClient client) {
        client.close();
    }
}
