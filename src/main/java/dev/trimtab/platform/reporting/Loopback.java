package dev.trimtab.platform.reporting;

import com.google.common.net.InetAddresses;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import java.util.Set;

/** Lets only local callers through, so that the cluster's RBAC on port-forward guards a route. */
public final class Loopback {
    private Loopback() {}

    public static void only(RoutingContext request) {
        // A page in a local browser calls from loopback too. After DNS rebinding it still names its own host.
        HostAndPort named = request.request().authority();
        HttpConnection connection = request.request().connection();
        if (isLocalhost(connection.localAddress().hostAddress())
                && isLocalhost(connection.remoteAddress().hostAddress())
                && (named == null || isLoopback(named.host()))) {
            request.next();
        } else {
            Responses.problem(
                    request,
                    403,
                    "only connections to and from 127.0.0.1 or ::1 are answered here; use kubectl port-forward");
        }
    }

    /** Not all of loopback: a mesh's sidecar hands other pods' calls on from 127.0.0.6, to the pod's own address. */
    private static boolean isLocalhost(String address) {
        return InetAddresses.isInetAddress(address)
                && Set.of("127.0.0.1", "::1").contains(InetAddresses.toAddrString(InetAddresses.forString(address)));
    }

    public static boolean isLoopback(String host) {
        return host.equals("localhost")
                || (InetAddresses.isInetAddress(host)
                        && InetAddresses.forString(host).isLoopbackAddress())
                || (InetAddresses.isUriInetAddress(host)
                        && InetAddresses.forUriString(host).isLoopbackAddress());
    }
}
