package dev.trimtab.core.scheduling;

import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Volume;
import java.util.ArrayList;
import java.util.List;

/** What one pod takes of a node, and whom it keeps away. The pods of one namespace and spec share an instance. */
final class PodFootprint {
    private final long[] amounts;
    private final NodeResourcesFit room;
    private final List<Container.HostPort> ports;
    private final List<AntiAffinity.Term> shuns;
    private final boolean claims;
    private final boolean ephemeralClaims;
    private final boolean devices;

    PodFootprint(Pod pod, ResourceIndex resources, PodIndex index) {
        amounts = resources.requests(pod);
        room = new NodeResourcesFit(amounts, resources);
        List<Container.HostPort> hostPorts = new ArrayList<>(0);
        pod.spec().running().forEach(container -> hostPorts.addAll(container.hostPorts()));
        ports = List.copyOf(hostPorts);
        shuns = AntiAffinity.termsOf(pod, index);
        claims = pod.spec().claimsVolumes();
        devices = !pod.spec().resourceClaims().isEmpty();
        ephemeralClaims = claims && pod.spec().volumes().stream().anyMatch(Volume.Ephemeral.class::isInstance);
    }

    long[] amounts() {
        return amounts;
    }

    NodeResourcesFit room() {
        return room;
    }

    List<Container.HostPort> ports() {
        return ports;
    }

    List<AntiAffinity.Term> shuns() {
        return shuns;
    }

    boolean claims() {
        return claims;
    }

    boolean devices() {
        return devices;
    }

    /** Such claims go by the pod's name, so its replicas do not fit the same nodes. */
    boolean ephemeralClaims() {
        return ephemeralClaims;
    }
}
