package dev.trimtab.core.scheduling;

import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Placement;
import dev.trimtab.core.model.Taint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every taint but {@code PreferNoSchedule} needs a toleration, and so does a cordon. */
public record Taints(Placement placement) implements Filter {
    private static final Taint CORDON = new Taint("node.kubernetes.io/unschedulable", "", Taint.NO_SCHEDULE);

    @Override
    public @Nullable FitError check(NodeInfo node) {
        if (node.node().cordoned() && !placement.tolerates(CORDON)) {
            return new FitError(FilterName.CORDON, "");
        }
        Taint taint = untolerated(placement, node.node());
        return taint == null ? null : new FitError(FilterName.TAINT, taint.key());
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
