package dev.trimtab.core.scheduling;

import dev.trimtab.core.model.Pod;

/** One stay of a pod on a node. */
final class PlacedPod {
    private final Pod pod;
    private final PodProfile profile;
    private final NodeInfo node;
    private final boolean terminating;
    private boolean present;

    PlacedPod(Pod pod, PodProfile profile, NodeInfo node) {
        this.pod = pod;
        this.profile = profile;
        this.node = node;
        this.terminating = pod.terminating();
    }

    Pod pod() {
        return pod;
    }

    PodProfile profile() {
        return profile;
    }

    NodeInfo node() {
        return node;
    }

    boolean terminating() {
        return terminating;
    }

    boolean present() {
        return present;
    }

    void present(boolean onNode) {
        present = onNode;
    }
}
