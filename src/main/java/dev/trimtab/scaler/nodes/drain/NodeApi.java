package dev.trimtab.scaler.nodes.drain;

import dev.trimtab.core.coordination.SurgeMark;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * What a drain needs of the world. Reads go to the API server, never to a cache. A call that cannot be made, or whose
 * answer does not come, throws {@link Failure}.
 */
public interface NodeApi {
    /** Empty if this very Node no longer exists. */
    Optional<Node> read(Node node);

    /** Every pod that is bound to the node. */
    List<Pod> podsOn(Node node);

    /**
     * Changes taints, cordon and annotations, on the condition that the Node is still as the function saw it. Returns
     * whether anything was written: nothing is if the Node has gone or the function changes nothing.
     */
    boolean edit(Node node, UnaryOperator<Node> change);

    /** Returns the API server's refusal, or nothing if the pod is on its way out or has gone. */
    Optional<String> evict(Pod pod, Duration grace);

    /** Has the pod's ReplicaSet start its replacement. Returns the API server's refusal, if there is one. */
    Optional<String> surge(Pod pod, SurgeMark mark);

    /** What {@link #evict} would answer. */
    Optional<String> refusalToEvict(Pod pod);

    ChangeResult delete(NodeGroup group, List<Instance> instances);
}
