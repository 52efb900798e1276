package dev.trimtab.nodes.fit;

import dev.trimtab.model.Node;
import dev.trimtab.model.Placement;
import dev.trimtab.model.Taint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every taint but {@code PreferNoSchedule} needs a toleration, and so does a cordon. */
public record Taints(Placement placement) implements Filter {
    private static final Taint CORDON = new Taint("node.kubernetes.io/unschedulable", "", Taint.NO_SCHEDULE);

    @Override
    public @Nullable Misfit check(NodeInfo node) {
        if (node.node().cordoned() && !placement.tolerates(CORDON)) {
            return new Misfit(Rule.CORDON, "");
        }
        Taint taint = untolerated(placement, node.node());
        return taint == null ? null : new Misfit(Rule.TAINT, taint.key());
    }

    /** The first taint that keeps such a pod off the node. */
    public static @Nullable Taint untolerated(Placement placement, Node node) {
        List<Taint> taints = node.taints();
        for (int i = 0; i < taints.size(); i++) {
            Taint taint = taints.get(i);
            if (placement.keptOffBy(taint)) {
                return taint;
            }
        }
        return null;
    }
}
