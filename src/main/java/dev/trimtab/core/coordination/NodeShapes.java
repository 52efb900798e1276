package dev.trimtab.core.coordination;

import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Resources;
import java.util.List;

/** From the node scaler, so that pods are never sized beyond any node that could run them. */
@FunctionalInterface
public interface NodeShapes {
    /** One shape for each group that can grow. */
    List<Shape> addable();

    /** Whether another program adds nodes, whose sizes we do not know. It does so only for a pod that is Pending. */
    default boolean addedByOthers() {
        return false;
    }

    /** A new node of a group, and what its DaemonSet and mirror pods take of it. */
    record Shape(String group, Node node, Resources overhead) {}
}
