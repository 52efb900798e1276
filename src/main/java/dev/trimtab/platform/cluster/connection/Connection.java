package dev.trimtab.platform.cluster.connection;

import com.google.common.base.Strings;
import dev.trimtab.platform.cluster.ApiServer;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.vertx.VertxHttpClientBuilder;
import io.vertx.core.Vertx;
import java.util.Objects;
import javax.net.ssl.KeyManager;
import javax.net.ssl.TrustManager;

/**
 * How to reach one cluster.
 *
 * @param tlsServerName the name to ask for and to expect in place of the address's host; empty for none
 * @param inCluster whether this process runs in a pod of that very cluster
 */
public record Connection(Config config, String tlsServerName, boolean inCluster) {
    public ApiServer api(Vertx vertx) {
        return new ApiServer(
                new Transport(vertx, tlsServerName).newBuilder(config).build(), config);
    }

    /** A typed client, which costs far more memory than {@link #api}. */
    public KubernetesClientBuilder client(Vertx vertx) {
        return new KubernetesClientBuilder()
                .withConfig(config)
                .withHttpClientFactory(new Transport(vertx, tlsServerName));
    }

    /** The context's namespace, or the pod's. */
    public String namespace() {
        return Objects.requireNonNullElse(Strings.emptyToNull(config.getNamespace()), "default");
    }

    /** Leaves out the credentials. */
    @Override
    public String toString() {
        return config.getMasterUrl();
    }

    /** Quarkus removes the client's own {@code VertxHttpClientFactory} from the native executable. */
    private record Transport(Vertx vertx, String serverName) implements HttpClient.Factory {
        @Override
        public HttpClient.Builder newBuilder() {
            return new VertxHttpClientBuilder<Transport>(this, vertx) {
                @Override
                public VertxHttpClientBuilder<Transport> sslContext(KeyManager[] keys, TrustManager[] trust) {
                    super.sslContext(keys, trust);
                    sslContext = serverName.isEmpty() ? sslContext : ServerName.override(sslContext, serverName);
                    return this;
                }
            };
        }
    }
}
