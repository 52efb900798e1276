package dev.trimtab.sandbox.kubelet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.actuation.Patch;
import dev.trimtab.cluster.ApiServer;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.Query;
import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.model.Key;
import dev.trimtab.sandbox.plane.Kube;
import dev.trimtab.sandbox.process.Await;
import java.time.Duration;
import java.time.Instant;

/** Adds and removes nodes, for tests and for the stand-ins of clouds. A refusal is thrown as {@link Failure}. */
public final class Machines {
    private final Kube kube;

    public Machines(Kube kube) {
        this.kube = kube;
    }

    /** Registers a Ready node. */
    public void add(Machine machine) {
        register(machine, true);
    }

    /** Registers a node that takes no pods until {@link #setReady}. */
    public void addUnready(Machine machine) {
        register(machine, false);
    }

    /** Sets the Ready condition, and the taint that the node lifecycle controller would derive from it. */
    public void setReady(String name, boolean ready) {
        String path = Kind.NODE.path(Key.clusterWide(name));
        ObjectNode status = Json.object();
        status.putObject("status").putArray("conditions").add(Machine.readiness(ready, Instant.now()));
        kube.send("PATCH", path + "/status", Patch.strategic(status).contentType(), status);
        Await.until(
                "the taints of node " + name + " to be written", Duration.ofSeconds(30), () -> retaint(name, ready));
    }

    /** Deletes the node and, as the pod garbage collector would a minute later, its pods. An absent node is no fault. */
    public void remove(String name) {
        kube.delete("Node", name);
        kube.api()
                .list(
                        Query.all(Kind.POD).withFields("spec.nodeName=" + name),
                        pod -> Kubelets.finishDeletion(kube.api(), pod));
    }

    private void register(Machine machine, boolean ready) {
        kube.send("POST", Kind.NODE.path(""), ApiServer.JSON, machine.node(ready, Instant.now()));
    }

    private boolean retaint(String name, boolean ready) {
        JsonNode node = kube.get("Node", name);
        ObjectNode patch = Json.object();
        patch.putObject("metadata").put("resourceVersion", Fields.resourceVersion(node));
        ArrayNode taints = patch.putObject("spec").putArray("taints");
        node.at("/spec/taints")
                .valueStream()
                .filter(taint -> !taint.equals(Machine.notReadyTaint()))
                .forEach(taints::add);
        if (!ready) {
            taints.add(Machine.notReadyTaint());
        }
        return kube.api()
                .send(
                        "PATCH",
                        Kind.NODE.path(Key.clusterWide(name)),
                        Patch.merge(patch).contentType(),
                        patch,
                        Duration.ofSeconds(30))
                .ok();
    }
}
