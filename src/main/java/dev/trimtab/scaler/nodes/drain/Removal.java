package dev.trimtab.scaler.nodes.drain;

import dev.trimtab.core.model.Node;
import dev.trimtab.scaler.nodes.group.Instance;
import java.util.Locale;
import java.util.Set;

/**
 * A node that has passed the six gates.
 *
 * @param moving the UIDs of the pods for which the simulation found a place. A consolidation evicts them in this order
 */
public record Removal(Node node, String group, Instance instance, Cause cause, Set<String> moving) {
    public enum Cause {
        EMPTY,
        UNDERUTILIZED,
        UNREADY,
        CONSOLIDATED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
