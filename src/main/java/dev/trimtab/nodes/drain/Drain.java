package dev.trimtab.nodes.drain;

import dev.trimtab.decision.Decision;
import dev.trimtab.model.Failure;
import dev.trimtab.model.Node;
import dev.trimtab.nodes.group.ChangeResult;
import dev.trimtab.nodes.group.Instance;
import dev.trimtab.nodes.group.NodeGroup;
import dev.trimtab.nodes.health.Activity;
import dev.trimtab.nodes.health.Fleet;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One node's way from its taint to the end of its machine, or back into service. Whatever goes wrong before the
 * provider is called rolls it back. Once the provider may have been called, only its readings can do that.
 */
public final class Drain {
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration SLOW_POLL = Duration.ofSeconds(5);

    /** Lets a dead leader's last call show in the provider's readings before it is made again. */
    private static final Duration HANDOVER = Duration.ofSeconds(10);

    /** How long a machine may go on running after the provider has accepted its deletion. */
    private static final Duration DELETION_PATIENCE = Duration.ofMinutes(10);

    private static final String DELAY_PREFIX = "delay-deletion.cluster-autoscaler.kubernetes.io/";

    /** What a step did, and when to take the next. That is null when the drain is over. */
    public record Progress(
            List<Decision> decisions, @Nullable Instant next) {}

    private sealed interface State {
        record Planned(Removal removal) implements State {}

        record Tainted(Removal removal, Instant until) implements State {}

        record Evicting(Removal removal, Evictions evictions) implements State {}

        record Emptied(Removal removal, Instant since) implements State {}

        /** The provider is being called, or has just answered. */
        record Called(Removal removal, ChangeResult result) implements State {}

        /** Marks that were found on the Node, and have not been read afresh yet. */
        record Found() implements State {}

        /** An earlier leader may have called the provider. */
        record Inherited(Instant since) implements State {}

        /** A reading after the deadline that still shows the machine running ends it. */
        record Deleting(Instant deadline) implements State {}

        record Undoing(@Nullable Abort cause) implements State {}

        record Over() implements State {}
    }

    private final DrainContext context;
    private final Node node;
    private final String group;

    private volatile State state;
    private volatile @Nullable String calledOff;
    private boolean resumed;

    private Drain(DrainContext context, Node node, String group, State state) {
        this.context = context;
        this.node = node;
        this.group = group;
        this.state = state;
    }

    static Drain of(DrainContext context, Removal removal) {
        return new Drain(context, removal.node(), removal.group(), new State.Planned(removal));
    }

    static Drain found(DrainContext context, Node node, String group) {
        return new Drain(context, node, group, new State.Found());
    }

    public Node node() {
        return node;
    }

    /** Makes the next step roll back, unless the provider has been called. */
    public void callOff(String why) {
        calledOff = why;
    }

    /** Does all that can be done now. Steps of one drain never overlap. */
    public synchronized Progress step(NodeApi api, Supplier<Fleet> fleet, Instant now) {
        List<Decision> decisions = new ArrayList<>();
        try {
            return new Progress(decisions, advance(api, fleet, now, decisions::add));
        } catch (Abort | Failure e) {
            Abort cause = e instanceof Abort abort ? abort : new Abort(Objects.toString(e.getMessage()));
            if (reversible()) {
                return new Progress(decisions, become(giveUp(cause, now), now));
            }
            decisions.add(DrainReport.waiting(node, "The node's marks cannot be read or changed: " + cause.why(), now));
            return new Progress(decisions, now.plus(SLOW_POLL));
        }
    }

    private @Nullable Instant advance(NodeApi api, Supplier<Fleet> fleet, Instant now, Consumer<Decision> report) {
        if (reversible()) {
            checkNotCalledOff();
        }
        return switch (state) {
            case State.Planned(Removal removal) -> taint(removal, api, now, report);
            case State.Tainted(Removal removal, Instant until) ->
                now.isBefore(until) ? Collections.min(List.of(until, now.plus(POLL))) : verify(removal, api, now);
            case State.Evicting(Removal removal, Evictions evictions) -> {
                Optional<Decision> waiting = evictions.advance(api, now, report);
                waiting.map(hold -> hold.with("group", group)).ifPresent(report);
                yield waiting.isPresent() ? now.plus(POLL) : become(new State.Emptied(removal, now), now);
            }
            case State.Emptied(Removal removal, Instant since) -> delete(removal, since, api, fleet, now, report);
            case State.Called(Removal removal, ChangeResult result) -> takeAnswer(removal, result, api, now, report);
            case State.Found _ -> become(recover(api, fleet.get(), now), now);
            case State.Inherited(Instant since) -> resume(since, fleet.get(), now);
            case State.Deleting(Instant deadline) -> awaitEnd(deadline, fleet.get(), now, report);
            case State.Undoing(Abort cause) -> undo(cause, api, now, report);
            case State.Over _ -> null;
        };
    }

    private Instant taint(Removal removal, NodeApi api, Instant now, Consumer<Decision> report) {
        DrainConfig config = context.config();
        api.edit(node, fresh -> Marks.forDrain(Checks.untouched(fresh), group, config.cordon(), now));
        report.accept(waiting("The node is tainted, and its pods will be read again before any is evicted", now));
        return become(new State.Tainted(removal, now.plus(config.delayAfterTaint())), now);
    }

    private Instant verify(Removal removal, NodeApi api, Instant now) {
        Checks.stillMarked(readAfresh(api));
        Occupants occupants = Checks.onlyPlannedPods(context, api.podsOn(node), removal.moving(), now);
        return become(new State.Evicting(removal, new Evictions(context, node, occupants, now)), now);
    }

    private Instant delete(
            Removal removal,
            Instant since,
            NodeApi api,
            Supplier<Fleet> fleet,
            Instant now,
            Consumer<Decision> report) {
        Optional<String> delay = Checks.stillMarked(readAfresh(api)).annotations().keySet().stream()
                .filter(name -> name.startsWith(DELAY_PREFIX))
                .findFirst();
        if (delay.isPresent()
                && !resumed
                && since.plus(context.config().deletionDelayTimeout()).isAfter(now)) {
            report.accept(waiting("The node is empty, and its deletion waits for annotation " + delay.get(), now));
            return now.plus(POLL);
        }
        if (!api.edit(node, fresh -> Marks.inPhase(Checks.stillMarked(fresh), DrainRecord.Phase.DELETING, now))) {
            throw new Abort("its phase could not be recorded");
        }
        // Pods that tolerate the taint, or name the node, can come at any time.
        Occupants occupants = Checks.onlyPlannedPods(context, api.podsOn(node), Set.of(), now);
        if (!occupants.empty()) {
            throw new Abort("pod " + occupants.leaving().getFirst().key() + " has not ended");
        }
        NodeGroup sparing = Checks.sparing(fleet.get(), group, node, removal.instance());
        checkNotCalledOff();
        state = new State.Called(removal, new ChangeResult.Unknown("the call to the provider failed"));
        return become(new State.Called(removal, api.delete(sparing, removal.instance())), now);
    }

    /** A step of its own, since the call may have taken minutes. */
    private Instant takeAnswer(
            Removal removal, ChangeResult result, NodeApi api, Instant now, Consumer<Decision> report) {
        if (result instanceof ChangeResult.Refused || result instanceof ChangeResult.Withheld) {
            return become(giveUp(new Abort("the provider did not delete it: " + result.problem()), now), now);
        }
        context.activity().note(Activity.Kind.DELETE, group, now);
        boolean accepted = result instanceof ChangeResult.Done;
        state = new State.Deleting(
                now.plus(accepted ? DELETION_PATIENCE : context.config().doubt()));
        if (accepted) {
            report.accept(DrainReport.deleted(node, group, removal.cause(), now));
            api.edit(node, fresh -> Marks.inPhase(fresh, DrainRecord.Phase.DELETED, now));
        }
        return now;
    }

    private State recover(NodeApi api, Fleet fleet, Instant now) {
        Node fresh = api.read(node).filter(Marks::ofDrain).orElse(null);
        if (fresh == null) {
            return new State.Over();
        }
        DrainRecord record = DrainRecord.of(fresh).orElse(null);
        if (record == null || record.phase() == DrainRecord.Phase.DRAINING) {
            return instance(fleet)
                            .filter(instance -> instance.state() == Instance.State.DELETING)
                            .isPresent()
                    ? new State.Deleting(now.plus(context.config().doubt()))
                    : new State.Undoing(null);
        }
        // Another clock wrote that time.
        Instant since = Collections.min(List.of(record.since(), now));
        return record.phase() == DrainRecord.Phase.DELETING
                ? new State.Inherited(since)
                : new State.Deleting(since.plus(DELETION_PATIENCE));
    }

    /** Finishing is safer than undoing: a call that is still on its way would take the node with its new pods. */
    private Instant resume(Instant since, Fleet fleet, Instant now) {
        if (!fleet.asked().isAfter(since.plus(HANDOVER))) {
            return now.plus(POLL);
        }
        resumed = true;
        return become(
                instance(fleet)
                        .filter(instance -> instance.state() != Instance.State.DELETING)
                        .<State>map(instance -> new State.Emptied(
                                new Removal(node, group, instance, Removal.Cause.EMPTY, Set.of()), now))
                        .orElse(new State.Deleting(now.plus(context.config().doubt()))),
                now);
    }

    private @Nullable Instant awaitEnd(Instant deadline, Fleet fleet, Instant now, Consumer<Decision> report) {
        NodeGroup reading = fleet.group(group).orElse(null);
        boolean running = inTarget(fleet);
        boolean exists = context.view()
                .node(node.name())
                .filter(current -> current.uid().equals(node.uid()))
                .isPresent();
        boolean overdue = fleet.asked().isAfter(deadline);
        if (!exists && (!running || overdue)) {
            state = new State.Over();
            return null;
        }
        if (overdue && (reading == null || (running && reading.problem() == null))) {
            return become(new State.Undoing(new Abort("the provider has not deleted its machine")), now);
        }
        if (exists) {
            report.accept(waiting(
                    instance(fleet).isPresent()
                            ? "The provider has been asked to delete the node's machine"
                            : "The node's machine is gone; removing the Node object is the cloud controller's job",
                    now));
        }
        return now.plus(SLOW_POLL);
    }

    private @Nullable Instant undo(@Nullable Abort cause, NodeApi api, Instant now, Consumer<Decision> report) {
        boolean changed =
                api.edit(node, fresh -> Marks.cleared(fresh, context.config().cordon()));
        if (cause != null) {
            if (cause.failure) {
                context.activity().note(Activity.Kind.FAILURE, group, now);
            }
            report.accept(DrainReport.rolledBack(node, group, cause.why(), now));
        } else if (changed) {
            report.accept(DrainReport.cleanedUp(node, now));
        }
        state = new State.Over();
        return null;
    }

    private State giveUp(Abort cause, Instant now) {
        return resumed ? new State.Deleting(now.plus(context.config().doubt())) : new State.Undoing(cause);
    }

    private void checkNotCalledOff() {
        String why = calledOff;
        if (why != null) {
            throw new Abort(why, false);
        }
        Abort.ifBraked(context.brakes());
    }

    private Node readAfresh(NodeApi api) {
        return api.read(node).orElseThrow(() -> new Abort("the Node has been deleted or replaced", false));
    }

    private Optional<Instance> instance(Fleet fleet) {
        return fleet.group(group).map(reading -> reading.members().get(node.name()));
    }

    private Decision waiting(String message, Instant now) {
        return DrainReport.waiting(node, message, now).with("group", group);
    }

    private Instant become(State next, Instant now) {
        state = next;
        return now;
    }

    boolean reversible() {
        return state instanceof State.Planned
                || state instanceof State.Tainted
                || state instanceof State.Evicting
                || state instanceof State.Emptied;
    }

    String group() {
        return group;
    }

    boolean over() {
        return state instanceof State.Over;
    }

    /** Whether the provider may have been asked for the machine. */
    boolean dying() {
        State current = state;
        return current instanceof State.Called
                || current instanceof State.Inherited
                || current instanceof State.Deleting;
    }

    /** Whether it counts against {@code --max-scale-down-parallelism}. */
    boolean active() {
        return !(state instanceof State.Deleting);
    }

    /** Whether it counts against {@code --max-drain-parallelism}, and its pods need room elsewhere. */
    boolean movesPods() {
        return switch (state) {
            case State.Planned(Removal removal) -> !removal.moving().isEmpty();
            case State.Tainted(Removal removal, Instant _) -> !removal.moving().isEmpty();
            case State.Evicting(Removal removal, Evictions _) ->
                !removal.moving().isEmpty();
            default -> false;
        };
    }

    /** Whether the group's target, as read, still counts this node. */
    boolean inTarget(Fleet fleet) {
        return instance(fleet)
                .filter(instance -> instance.state() != Instance.State.DELETING)
                .isPresent();
    }
}
