package dev.trimtab.scaler.nodes.scaledown;

import dev.trimtab.core.model.Node;
import dev.trimtab.scaler.nodes.drain.DrainMarks;
import dev.trimtab.scaler.nodes.drain.NodeApi;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Steers new pods away from unneeded nodes, with so many changes in each scan interval at most. */
public final class SoftTaints {
    /** Gives a Node the {@code PreferNoSchedule} taint, or takes it off. */
    public record Change(Node node, boolean candidate) {
        public void apply(NodeApi api, Instant now) {
            api.edit(node, fresh -> DrainMarks.asCandidate(fresh, candidate, now));
        }
    }

    private final int perInterval;
    private final Duration interval;

    /** What was asked for in this interval, by Node name. It is not asked again while the view catches up. */
    private final Map<String, Boolean> asked = new HashMap<>();

    private Instant intervalEnds = Instant.MIN;
    private int spent;

    public SoftTaints(int perInterval, Duration interval) {
        this.perInterval = perInterval;
        this.interval = interval;
    }

    /** Taints come off before any goes on.  */
    public List<Change> changes(List<Node> nodes, Set<String> unneeded, Instant now) {
        if (!now.isBefore(intervalEnds)) {
            intervalEnds = now.plus(interval);
            asked.clear();
            spent = 0;
        }
        Predicate<Node> wanted = node -> perInterval > 0 && unneeded.contains(node.name());
        List<Change> changes = nodes.stream()
                .filter(node -> wanted.test(node)
                        != asked.getOrDefault(
                                node.name(), node.taint(DrainMarks.CANDIDATE).isPresent()))
                .map(node -> new Change(node, wanted.test(node)))
                .sorted(Comparator.comparing(Change::candidate)
                        .thenComparing(change -> change.node().name()))
                // Turned off, it still clears what an earlier process left.
                .limit(Math.max(1, perInterval) - spent)
                .toList();
        changes.forEach(change -> asked.put(change.node().name(), change.candidate()));
        spent += changes.size();
        return changes;
    }
}
