package dev.trimtab.nodes.fit;

import dev.trimtab.model.Container;
import dev.trimtab.model.Pod;
import java.util.ArrayList;
import java.util.List;

/** What one pod takes of a node. Replicas share one instance. */
final class Demand {
    private final long[] amounts;
    private final List<Container.HostPort> ports = new ArrayList<>(0);
    private final boolean claims;

    Demand(Pod pod, ResourceIndex resources) {
        amounts = resources.requests(pod);
        pod.spec().running().forEach(container -> ports.addAll(container.hostPorts()));
        claims = Claims.usedBy(pod.spec());
    }

    long[] amounts() {
        return amounts;
    }

    List<Container.HostPort> ports() {
        return ports;
    }

    boolean claims() {
        return claims;
    }
}
