package dev.trimtab.platform.serving;

import com.google.common.net.HostAndPort;
import dev.trimtab.core.model.Key;
import java.util.List;

/**
 * Where the API server finds us: through Service {@code trimtab} inside the cluster, or else at a host.
 *
 * @param externalHost empty inside the cluster
 * @param port the one that we listen on
 */
public record Endpoint(String namespace, String externalHost, int port) {
    /** The name of the Service, the Lease, the ClusterRole and the webhook configuration. */
    public static final String NAME = "trimtab";

    /** The label, with value {@link #NAME}, on everything that the process creates for itself. */
    public static final String MANAGED_BY = "app.kubernetes.io/managed-by";

    public static final String EXTERNAL_SERVICE = NAME + "-external";

    private static final int SERVICE_PORT = 443;

    public boolean external() {
        return !externalHost.isEmpty();
    }

    /** An APIService takes no URL, so from outside it goes through an ExternalName Service of this name. */
    public Key service() {
        return new Key(namespace, external() ? EXTERNAL_SERVICE : NAME);
    }

    public int servicePort() {
        return external() ? port : SERVICE_PORT;
    }

    /** The address of a route from outside the cluster. */
    public String url(String path) {
        return "https://" + HostAndPort.fromParts(externalHost, port) + path;
    }

    List<String> hostNames() {
        String service = service().name() + "." + namespace + ".svc";
        return external() ? List.of(externalHost, service) : List.of(service);
    }
}
