package dev.trimtab.reporting;

import com.google.common.net.InetAddresses;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;

/** Lets only local callers through, so that the cluster's RBAC on port-forward guards a route. */
public final class Loopback {
    private Loopback() {}

    public static void only(RoutingContext request) {
        // A page in a local browser calls from loopback too. After DNS rebinding it still names its own host.
        HostAndPort named = request.request().authority();
        if (isLoopback(request.request().connection().remoteAddress().hostAddress())
                && (named == null || isLoopback(named.host()))) {
            request.next();
        } else {
            Responses.problem(request, 403, "only loopback callers are answered here; use kubectl port-forward");
        }
    }

    public static boolean isLoopback(String host) {
        return host.equals("localhost")
                || (InetAddresses.isInetAddress(host)
                        && InetAddresses.forString(host).isLoopbackAddress())
                || (InetAddresses.isUriInetAddress(host)
                        && InetAddresses.forUriString(host).isLoopbackAddress());
    }
}
