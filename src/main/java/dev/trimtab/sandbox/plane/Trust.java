package dev.trimtab.sandbox.plane;

import dev.trimtab.serving.Credential;
import java.time.Duration;
import java.time.Instant;

/**
 * The two authorities of a control plane.
 *
 * @param cluster signs servers and ordinary clients
 * @param frontProxy signs only the certificate that the API server shows to aggregated APIs
 */
public record Trust(Credential cluster, Credential frontProxy) {
    public static final String FRONT_PROXY_CLIENT = "front-proxy-client";

    static Trust create(Instant now) {
        Duration lifetime = Duration.ofDays(365);
        return new Trust(
                Credential.authority("CN=sandbox-ca", now, lifetime),
                Credential.authority("CN=sandbox-front-proxy-ca", now, lifetime));
    }
}
