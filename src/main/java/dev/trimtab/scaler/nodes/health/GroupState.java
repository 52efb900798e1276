package dev.trimtab.scaler.nodes.health;

import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Ref;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One group in one pass.
 *
 * @param nodes its Nodes that the view holds
 * @param target its size with our own order counted
 * @param upcoming nodes on their way, on which pending pods may count
 * @param lastFailure kept beyond the end of its back-off
 * @param changingSince since when a change of ours has been under way; the group takes no other until it has settled
 * @param nextDeadline when the longest-awaited node becomes overdue
 */
public record GroupState(
        NodeGroup group,
        List<Node> nodes,
        int target,
        int upcoming,
        NodeCounts counts,
        boolean healthy,
        Backoff.@Nullable Rest lastFailure,
        @Nullable Instant changingSince,
        @Nullable Instant nextDeadline,
        Leftovers leftovers) {

    /**
     * What failed scale-ups have left in the group.
     *
     * @param lookalikes Nodes of no group that may be the late instances
     * @param unbacked overdue orders that no instance backs
     */
    public record Leftovers(List<Instance> failed, List<Instance> late, List<Node> lookalikes, int unbacked) {
        static final Leftovers NONE = new Leftovers(List.of(), List.of(), List.of(), 0);
    }

    /** The subject of a group's Decisions. It is no object of the cluster. */
    public static Ref ref(String id) {
        return new Ref("", "NodeGroup", Key.clusterWide(id), "");
    }

    public String id() {
        return group.id();
    }

    /** The nodes that have started, and are not being deleted. */
    public int current() {
        return counts.ready() + counts.unready();
    }

    public Optional<Backoff.Rest> backoff(Instant now) {
        return Optional.ofNullable(lastFailure).filter(rest -> rest.until().isAfter(now));
    }

    /** The group's current answer. */
    public Decision describe(Instant now) {
        return verdict(now)
                .with("current", current())
                .with("target", target)
                .with("min", group.min())
                .with("max", group.max())
                .with("upcoming", upcoming)
                .with("unready", counts.unready());
    }

    private Decision verdict(Instant now) {
        String size = counts.ready() + " of " + target + " nodes are ready (min " + group.min() + ", max " + group.max()
                + ")";
        if (group.problem() != null) {
            return hold(
                            now,
                            HealthReason.GROUP_UNREADABLE,
                            "The group is unhealthy, and neither grows nor shrinks: " + group.problem())
                    .asWarning();
        }
        if (!healthy) {
            return hold(now, HealthReason.GROUP_UNHEALTHY, "The group does not grow while only " + size);
        }
        return backoff(now)
                .map(rest -> hold(
                                now,
                                HealthReason.BACKOFF,
                                "The group does not grow for another "
                                        + Durations.format(Duration.between(now, rest.until()))
                                        + " after a failed scale-up: "
                                        + rest.error().message())
                        .until(rest.until()))
                .orElseGet(() -> upcoming > 0
                        ? hold(now, HealthReason.SCALE_UP_IN_PROGRESS, size + ", and " + upcoming + " on the way")
                                .until(nextDeadline)
                        : hold(now, HealthReason.GROUP_STEADY, size));
    }

    private Decision hold(Instant now, HealthReason reason, String message) {
        return Decision.hold(now, Scaler.NODES, ref(id()), reason, message);
    }
}
