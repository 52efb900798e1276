package dev.trimtab.scaler.nodes.health;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Node;
import dev.trimtab.scaler.nodes.group.GroupChange;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Clears away what failed scale-ups leave behind: broken instances, instances that never joined, and empty orders. */
public record Repairs(HealthConfig config) {
    private static final String TOPIC = "repair";

    /** The change is null where the Decision says why there is none. */
    public record Repair(Decision decision, @Nullable GroupChange change) {}

    /** The next thing to clear away. The leaving nodes are those being drained that the target still counts. */
    public Optional<Repair> of(GroupState state, List<Node> known, int leaving, Instant now) {
        NodeGroup group = state.group();
        if (group.problem() != null || group.shrinkHold() != null || state.changingSince() != null) {
            return Optional.empty();
        }
        int spare = Math.max(0, group.target() - leaving - group.min());
        GroupState.Leftovers left = state.leftovers();
        return discard(group, known, left.failed(), config.forceDeleteFailed(), spare, "could not be created", now)
                .or(() -> left.lookalikes().isEmpty()
                        ? discard(
                                group,
                                known,
                                left.late(),
                                config.forceDeleteUnregistered(),
                                spare,
                                "never joined the cluster",
                                now)
                        : Optional.empty())
                .or(() -> lower(group, Math.min(left.unbacked(), spare), now))
                .or(() -> mismatch(group, left, now));
    }

    private static Optional<Repair> discard(
            NodeGroup group,
            List<Node> known,
            List<Instance> instances,
            boolean force,
            int spare,
            String why,
            Instant now) {
        List<Instance> chosen = instances.stream()
                .filter(instance -> instance.state() != Instance.State.UNKNOWN)
                .limit(force ? Integer.MAX_VALUE : spare)
                .toList();
        if (chosen.isEmpty()) {
            return Optional.empty();
        }
        String ids = chosen.stream().map(Instance::id).collect(Collectors.joining(", "));
        Decision decision = shrink(
                group, HealthReason.DELETE_UNREGISTERED, "Removing " + ids + ", which " + why, chosen.size(), now);
        return Optional.of(
                new Repair(decision, new GroupChange.Discard(force ? withoutMinimum(group) : group, chosen, known)));
    }

    private static Optional<Repair> lower(NodeGroup group, int by, Instant now) {
        if (by <= 0) {
            return Optional.empty();
        }
        String message = "Giving up " + by + " node(s) that the provider never began to create";
        return Optional.of(new Repair(
                shrink(group, HealthReason.TARGET_LOWERED, message, by, now), new GroupChange.Lower(group, by)));
    }

    private static Optional<Repair> mismatch(NodeGroup group, GroupState.Leftovers left, Instant now) {
        if (left.late().isEmpty() || left.lookalikes().isEmpty()) {
            return Optional.empty();
        }
        Node example = Collections.min(left.lookalikes(), Comparator.comparing(Node::name));
        String message =
                "Instance " + left.late().getFirst().id() + " of group " + group.id() + " matches no Node, and Node "
                        + example.name() + " (providerID '" + example.providerId()
                        + "') matches no instance. They may be one machine, so no unregistered instance is deleted";
        Decision decision = Decision.hold(
                        now, Scaler.NODES, GroupState.ref(group.id()), HealthReason.PROVIDER_ID_MISMATCH, message)
                .with("instances", left.late().size())
                .with("nodes", left.lookalikes().size())
                .about(example.ref())
                .onTopic("identity")
                .asWarning();
        return Optional.of(new Repair(decision, null));
    }

    private static Decision shrink(NodeGroup group, HealthReason reason, String message, int by, Instant now) {
        return Decision.of(now, Scaler.NODES, GroupState.ref(group.id()), Action.SCALE_DOWN, reason, message)
                .with("from", group.target())
                .with("to", group.target() - by)
                .onTopic(TOPIC)
                .asEvent();
    }

    private static NodeGroup withoutMinimum(NodeGroup group) {
        return new NodeGroup(
                group.id(),
                0,
                group.max(),
                group.target(),
                group.instances(),
                group.members(),
                group.template(),
                group.devices(),
                group.options(),
                group.prices(),
                group.gpuLabel(),
                group.shrinkHold(),
                group.problem());
    }
}
