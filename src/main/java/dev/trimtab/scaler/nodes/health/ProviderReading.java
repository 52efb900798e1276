package dev.trimtab.scaler.nodes.health;

import dev.trimtab.scaler.nodes.group.NodeGroup;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The groups as the provider last reported them.
 *
 * @param asked when that reading began, so that it reflects every change that had ended before
 */
public record ProviderReading(List<NodeGroup> groups, Instant asked) {
    public Optional<NodeGroup> group(String id) {
        return groups.stream().filter(group -> group.id().equals(id)).findFirst();
    }

    /** The same knowledge, on which no group may grow or shrink. */
    public ProviderReading unreadable(String why) {
        return new ProviderReading(
                groups.stream().map(group -> group.withProblem(why)).toList(), asked);
    }
}
