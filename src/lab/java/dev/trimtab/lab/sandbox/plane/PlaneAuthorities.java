package dev.trimtab.lab.sandbox.plane;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trimtab.platform.cluster.connection.Connection;
import dev.trimtab.platform.serving.Credential;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;

/**
 * The two authorities of a control plane.
 *
 * @param cluster signs servers and ordinary clients
 * @param frontProxy signs only the certificate that the API server shows to aggregated APIs
 */
public record PlaneAuthorities(Credential cluster, Credential frontProxy) {
    public static final String FRONT_PROXY_CLIENT = "front-proxy-client";

    public static PlaneAuthorities create(Instant now) {
        Duration lifetime = Duration.ofDays(365);
        return new PlaneAuthorities(
                Credential.authority("CN=sandbox-ca", now, lifetime),
                Credential.authority("CN=sandbox-front-proxy-ca", now, lifetime));
    }

    /** The cluster's authority, as a kubeconfig or a {@code caBundle} holds it. */
    public String authorityData() {
        return Base64.getEncoder().encodeToString(cluster.certificatePem().getBytes(UTF_8));
    }

    public String kubeconfig(String server, String token) {
        return """
                apiVersion: v1
                kind: Config
                current-context: sandbox
                contexts:
                - {name: sandbox, context: {cluster: sandbox, user: sandbox}}
                clusters:
                - {name: sandbox, cluster: {server: "%s", certificate-authority-data: "%s"}}
                users:
                - {name: sandbox, user: {token: "%s"}}
                """.formatted(server, authorityData(), token);
    }

    /** A client that takes nothing from the environment, and so cannot reach any other cluster. */
    public KubernetesClient client(String server, String token, Vertx vertx) {
        Config config = new ConfigBuilder(Config.empty())
                .withMasterUrl(server)
                .withCaCertData(authorityData())
                .withOauthToken(token)
                .withNamespace("default")
                .withRequestRetryBackoffLimit(0)
                .build();
        return new Connection(config, "", false).client(vertx).build();
    }
}
