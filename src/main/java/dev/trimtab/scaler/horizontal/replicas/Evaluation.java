package dev.trimtab.scaler.horizontal.replicas;

import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Ref;
import dev.trimtab.scaler.horizontal.spec.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one pass over one autoscaler. Where it has a rescale, its status and decisions are those that hold once
 * the rescale is made.
 *
 * @param decisions the outcome first, then any warnings, each on a topic of its own
 */
public record Evaluation(
        Status status, List<Decision> decisions, @Nullable Rescale rescale) {
    /** The command to write {@code /scale}. */
    public record Rescale(Ref target, int from, int to) {}

    public Decision outcome() {
        return decisions.getFirst();
    }
}
