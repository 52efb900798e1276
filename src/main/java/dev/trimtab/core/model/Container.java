package dev.trimtab.core.model;

import java.util.List;
import java.util.Set;

/**
 * A container as its pod's spec gives it.
 *
 * @param sidecar an init container with {@code restartPolicy: Always}
 * @param restartOnResize the resources whose resize policy is {@code RestartContainer}
 */
public record Container(
        String name,
        Resources requests,
        Resources limits,
        boolean sidecar,
        List<HostPort> hostPorts,
        Set<String> restartOnResize) {

    public Container withResources(Resources newRequests, Resources newLimits) {
        return new Container(name, newRequests, newLimits, sidecar, hostPorts, restartOnResize);
    }

    /** The IP is empty for all addresses. */
    public record HostPort(int port, String protocol, String ip) {}
}
