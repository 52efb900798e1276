package dev.trimtab.lab.sandbox.kubelet;

import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import java.time.Instant;

/** Adds and removes nodes, for tests and for the stand-ins of clouds. A refusal is thrown as {@link Failure}. */
public final class Machines {
    private final Kube kube;

    public Machines(Kube kube) {
        this.kube = kube;
    }

    /** Registers a Ready node. */
    public void add(SandboxMachine machine) {
        kube.send("POST", Kind.NODE.path(""), ApiServer.JSON, machine.node(Instant.now()));
    }

    /** Deletes the node and, as the pod garbage collector would a minute later, its pods. An absent node is no fault. */
    public void remove(String name) {
        kube.delete("Node", name);
        kube.api()
                .list(
                        Query.all(Kind.POD).withFields("spec.nodeName=" + name),
                        pod -> Kubelets.finishDeletion(kube.api(), pod));
    }
}
