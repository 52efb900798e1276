package dev.trimtab.nodes.fit;

import dev.trimtab.model.Pod;

/** One stay of a pod on a node. */
final class Tenant {
    private final Pod pod;
    private final Profile profile;
    private final NodeInfo node;
    private final boolean terminating;
    private boolean present;

    Tenant(Pod pod, Profile profile, NodeInfo node) {
        this.pod = pod;
        this.profile = profile;
        this.node = node;
        this.terminating = pod.terminating();
    }

    Pod pod() {
        return pod;
    }

    Profile profile() {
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
