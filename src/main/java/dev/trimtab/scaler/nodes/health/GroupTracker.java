package dev.trimtab.scaler.nodes.health;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Node;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.GroupChange;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.group.ProviderError;
import dev.trimtab.scaler.nodes.group.ScaleUpOrder;
import dev.trimtab.scaler.nodes.group.StoredOrder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** What is remembered of one group between passes. */
final class GroupTracker {
    private static final Duration REPAIR_RETRY = Duration.ofMinutes(1);

    private final String id;
    private final HealthConfig config;
    private final Backoff backoff;
    private final PendingChange pending;
    private final UpcomingNodes arrivals = new UpcomingNodes();
    private final Unregistered unregistered = new Unregistered();

    private Set<Instance> knownFailed = Set.of();
    private Instant noRepairBefore = Instant.MIN;

    GroupTracker(String id, HealthConfig config) {
        this.id = id;
        this.config = config;
        this.backoff = new Backoff(config.backoff());
        this.pending = new PendingChange(config.doubt());
    }

    void inherit(StoredOrder order) {
        pending.inherit(order);
    }

    void begin(GroupChange change, Instant now) {
        pending.begin(change, now);
        if (change instanceof ScaleUpOrder grow) {
            arrivals.ordered(grow.nodes(), now);
        }
    }

    Optional<Decision> answer(GroupChange change, ChangeResult result, Instant now) {
        Optional<ProviderError> refusal = pending.answer(result, now);
        if (change instanceof ScaleUpOrder && result instanceof ChangeResult.Postponed(String why)) {
            return Optional.of(Decision.hold(
                            now,
                            Scaler.NODES,
                            GroupState.ref(id),
                            HealthReason.SCALE_UP_POSTPONED,
                            "The order for group " + id + " was not sent, and is tried again in a moment: " + why)
                    .onTopic(Health.FAILURE_TOPIC)
                    .asWarning());
        }
        if (change instanceof ScaleUpOrder) {
            return refusal.map(error ->
                    fail(HealthReason.FAILED_TO_SCALE_UP_GROUP, "Scale-up failed for group " + id, error, now));
        }
        if (result instanceof ChangeResult.Done) {
            return Optional.empty();
        }
        noRepairBefore = now.plus(REPAIR_RETRY);
        return refusal.map(error -> Decision.hold(
                        now,
                        Scaler.NODES,
                        GroupState.ref(id),
                        HealthReason.DELETE_UNREGISTERED_FAILED,
                        "Failed to remove what a failed scale-up left in group " + id + ": " + error.message())
                .onTopic(Health.FAILURE_TOPIC)
                .asWarning());
    }

    /** The readiness is that of the group's Nodes. Failures that come to light are reported. */
    GroupState assess(
            NodeGroup group,
            Map<Node, Readiness> nodes,
            List<Node> unmanaged,
            Instant asked,
            Instant now,
            Consumer<Decision> report) {
        Duration patience = config.provisionTime(group);
        pending.compare(group, asked).ifPresent(shortfall -> {
            arrivals.cancelled(shortfall.nodes());
            if (shortfall.error() != null) {
                report.accept(fail(
                        HealthReason.FAILED_TO_SCALE_UP_GROUP,
                        "An order for group " + id + " never took effect",
                        shortfall.error(),
                        now));
            }
        });
        Map<Boolean, List<Instance>> nodeless = group.withoutNode().stream()
                .filter(instance -> instance.state() != Instance.State.DELETING)
                .collect(Collectors.partitioningBy(instance -> instance.error() != null));
        List<Instance> failed = requireNonNull(nodeless.get(true));
        if (group.problem() == null) {
            noticeFailed(failed, now, report);
            unregistered.update(group, requireNonNull(nodeless.get(false)), unmanaged, asked, patience);
        }
        int late = unregistered.late().size();
        NodeCounts counts = NodeCounts.of(nodes.values(), unregistered.count() - late, late);
        int target = pending.target(group);
        int missing = Math.max(0, target - counts.ready() - counts.unready() - failed.size());
        if (missing == 0) {
            pending.fulfilled();
        }
        int overdue = arrivals.update(missing, late, patience, now);
        if (overdue > 0) {
            String lateness = overdue + " node(s) did not become ready within " + Durations.format(patience);
            report.accept(fail(
                    HealthReason.SCALE_UP_TIMED_OUT,
                    "Scale-up timed out for group " + id,
                    ProviderError.other("timeout", lateness),
                    now));
        }
        List<Node> members = List.copyOf(nodes.keySet());
        return new GroupState(
                group,
                members,
                target,
                arrivals.upcoming(),
                counts,
                group.problem() == null
                        && config.tolerates(target - counts.ready() - late - arrivals.upcoming(), target),
                backoff.remembered(now).orElse(null),
                pending.unsettledSince(group),
                arrivals.nextDeadline(patience).orElse(null),
                now.isBefore(noRepairBefore)
                        ? GroupState.Leftovers.NONE
                        : new GroupState.Leftovers(
                                failed,
                                unregistered.late(),
                                unregistered.lookalikes(members, unmanaged, patience),
                                unbacked(group)));
    }

    private int unbacked(NodeGroup group) {
        long backed = group.instances().stream()
                .filter(instance -> instance.state() != Instance.State.DELETING)
                .count();
        return (int) Math.max(0, Math.min(group.target() - backed, arrivals.writtenOff() - unregistered.count()));
    }

    private void noticeFailed(List<Instance> failed, Instant now, Consumer<Decision> report) {
        failed.stream()
                .filter(instance -> !knownFailed.contains(instance))
                .findFirst()
                .ifPresent(instance -> report.accept(fail(
                        HealthReason.SCALE_UP_FAILED,
                        "Instance " + instance.id() + " of group " + id + " could not be created",
                        requireNonNull(instance.error()),
                        now)));
        knownFailed = Set.copyOf(failed);
    }

    private Decision fail(HealthReason reason, String what, ProviderError error, Instant now) {
        Backoff.Rest rest = backoff.fail(error, now);
        return Decision.hold(now, Scaler.NODES, GroupState.ref(id), reason, what + ": " + error.message())
                .with("errorCode", error.code())
                .with("backoff", Durations.format(rest.length()))
                .onTopic(Health.FAILURE_TOPIC)
                .asWarning();
    }
}
