package dev.trimtab.scaler.nodes.health;

import dev.trimtab.core.model.Node;
import dev.trimtab.scaler.nodes.group.Instance;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Knows the nodes that the cloud is about to take back. Their pods need room elsewhere now, not when they have died. */
public final class Interruptions {
    /** As AWS's Node Termination Handler and Google's set them. A recommendation to rebalance is no notice. */
    public static final Set<String> TAINTS = Set.of(
            "aws-node-termination-handler/spot-itn",
            "aws-node-termination-handler/asg-lifecycle-termination",
            "aws-node-termination-handler/scheduled-maintenance",
            "cloud.google.com/impending-node-termination");

    private Interruptions() {}

    public static boolean tainted(Node node) {
        return node.taints().stream().anyMatch(taint -> TAINTS.contains(taint.key()));
    }

    public static boolean affect(Node node, @Nullable GroupState group) {
        Instance instance = group == null ? null : group.group().members().get(node.name());
        return tainted(node) || (instance != null && instance.state() == Instance.State.INTERRUPTED);
    }
}
