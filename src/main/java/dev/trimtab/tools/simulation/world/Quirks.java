package dev.trimtab.tools.simulation.world;

import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;

/**
 * Where a world departs from what the scalers know of it.
 *
 * @param refuses a rule of the scheduler's beyond Kubernetes' own
 * @param booted what becomes of a group's template as a real node
 */
public record Quirks(BiPredicate<Pod, Node> refuses, UnaryOperator<Node> booted) {
    public static final Quirks NONE = new Quirks((_, _) -> false, UnaryOperator.identity());
}
