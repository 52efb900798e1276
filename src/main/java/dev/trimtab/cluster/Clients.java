package dev.trimtab.cluster;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.vertx.VertxHttpClientBuilder;
import io.vertx.core.Vertx;

/** Kubernetes clients besides the one that Quarkus makes. */
public final class Clients {
    private Clients() {}

    public static KubernetesClient of(Config config, Vertx vertx) {
        return new KubernetesClientBuilder()
                .withConfig(config)
                .withHttpClientFactory(new Transport(vertx))
                .build();
    }

    /** Quarkus removes the client's own {@code VertxHttpClientFactory} from the native executable. */
    private record Transport(Vertx vertx) implements HttpClient.Factory {
        @Override
        public HttpClient.Builder newBuilder() {
            return new VertxHttpClientBuilder<>(this, vertx);
        }
    }
}
