package dev.trimtab.scaler.nodes.drain;

import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.group.ProviderError;
import dev.trimtab.scaler.nodes.health.Activity;
import dev.trimtab.scaler.nodes.health.ProviderReading;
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

    private final DrainContext context;
    private final Node node;
    private final String group;

    private DeletionBatch batch;
    private volatile DrainStage stage;
    private volatile @Nullable String calledOff;
    private boolean resumed;

    private Drain(DrainContext context, Node node, String group, DrainStage stage, DeletionBatch batch) {
        this.batch = batch;
        this.context = context;
        this.node = node;
        this.group = group;
        this.stage = stage;
    }

    static Drain of(DrainContext context, Removal removal, DeletionBatch batch) {
        return new Drain(context, removal.node(), removal.group(), new DrainStage.Planned(removal), batch);
    }

    static Drain found(DrainContext context, Node node, String group) {
        return new Drain(context, node, group, new DrainStage.Found(), new DeletionBatch(List.of()));
    }

    public Node node() {
        return node;
    }

    /** Makes the next step roll back, unless the provider has been called. */
    public void callOff(String why) {
        calledOff = why;
    }

    /** Does all that can be done now. Steps of one drain never overlap. */
    public synchronized Progress step(NodeApi api, Supplier<ProviderReading> fleet, Instant now) {
        List<Decision> decisions = new ArrayList<>();
        try {
            return new Progress(decisions, advance(api, fleet, now, decisions::add));
        } catch (Abort | Failure e) {
            Abort cause = e instanceof Abort abort ? abort : new Abort(Objects.toString(e.getMessage()));
            if (stage.reversible()) {
                DrainStage next = batch.giveUp(node)
                        .<DrainStage>map(result -> new DrainStage.Called(ownRemoval(), result))
                        .orElseGet(() -> giveUp(cause, now));
                return new Progress(decisions, become(next, now));
            }
            decisions.add(DrainReport.waiting(node, "The node's marks cannot be read or changed: " + cause.why(), now));
            return new Progress(decisions, now.plus(SLOW_POLL));
        }
    }

    private @Nullable Instant advance(
            NodeApi api, Supplier<ProviderReading> fleet, Instant now, Consumer<Decision> report) {
        if (stage.reversible()) {
            checkNotCalledOff();
            batch.checkWhole();
        }
        return switch (stage) {
            case DrainStage.Planned(Removal removal) -> taint(removal, api, now, report);
            case DrainStage.Tainted(Removal removal, Instant until) ->
                now.isBefore(until) ? Collections.min(List.of(until, now.plus(POLL))) : verify(removal, api, now);
            case DrainStage.Evicting(Removal removal, NodeEvictions evictions) -> {
                checkStillMarked(api);
                Optional<Decision> waiting = evictions.advance(api, now, report);
                waiting.map(hold -> hold.with("group", group)).ifPresent(report);
                yield waiting.isPresent() ? now.plus(POLL) : become(new DrainStage.Emptied(removal, now), now);
            }
            case DrainStage.Emptied(Removal removal, Instant since) -> delete(removal, since, api, fleet, now, report);
            case DrainStage.Called(Removal removal, ChangeResult result) ->
                takeAnswer(removal, result, api, now, report);
            case DrainStage.Found _ -> become(recover(api, fleet.get(), now), now);
            case DrainStage.Inherited(Instant since) -> resume(since, fleet.get(), now);
            case DrainStage.Deleting deleting -> awaitEnd(deleting, fleet.get(), now, report);
            case DrainStage.Undoing(Abort cause) -> undo(cause, api, now, report);
            case DrainStage.Over _ -> null;
        };
    }

    private Instant taint(Removal removal, NodeApi api, Instant now, Consumer<Decision> report) {
        DrainConfig config = context.config();
        List<Pod> moving = context.view().podsOn(node.name()).stream()
                .filter(pod -> removal.moving().contains(pod.uid()))
                .toList();
        context.outcomes().begun(node, now);
        DrainPreconditions.evictable(moving, context.rules(), api);
        api.edit(node, fresh -> DrainMarks.forDrain(DrainPreconditions.untouched(fresh), group, config.cordon(), now));
        report.accept(waiting("The node is tainted, and its pods will be read again before any is evicted", now));
        return become(new DrainStage.Tainted(removal, now.plus(config.delayAfterTaint())), now);
    }

    private Instant verify(Removal removal, NodeApi api, Instant now) {
        DrainPreconditions.stillMarked(readAfresh(api));
        PodsToDrain podsToDrain = DrainPreconditions.onlyPlannedPods(context, api.podsOn(node), removal.moving(), now);
        return become(
                new DrainStage.Evicting(removal, new NodeEvictions(context, removal, batch, podsToDrain, now)), now);
    }

    private Instant delete(
            Removal removal,
            Instant since,
            NodeApi api,
            Supplier<ProviderReading> fleet,
            Instant now,
            Consumer<Decision> report) {
        Optional<String> delay = DrainPreconditions.stillMarked(readAfresh(api)).annotations().keySet().stream()
                .filter(name -> name.startsWith(DELAY_PREFIX))
                .findFirst();
        if (delay.isPresent()
                && !resumed
                && since.plus(context.config().deletionDelayTimeout()).isAfter(now)) {
            report.accept(waiting("The node is empty, and its deletion waits for annotation " + delay.get(), now));
            return now.plus(POLL);
        }
        if (!batch.arrive(node)) {
            report.accept(waiting(
                    "The node is empty, and waits for the rest of its group, which loses all nodes or none", now));
            return now.plus(POLL);
        }
        return become(
                new DrainStage.Called(removal, batch.delete(() -> prepareDeletion(removal, api, fleet, now), api)),
                now);
    }

    /** Records the phase on each node of the convoy, and takes a last look at it. */
    private NodeGroup prepareDeletion(Removal removal, NodeApi api, Supplier<ProviderReading> fleet, Instant now) {
        for (Removal member : batch.members()) {
            if (!api.edit(
                    member.node(),
                    fresh -> DrainMarks.inPhase(
                            DrainPreconditions.stillMarked(fresh), DrainRecord.Phase.DELETING, now))) {
                throw new Abort("its phase could not be recorded");
            }
            DrainPreconditions.empty(context, api.podsOn(member.node()), member, now);
        }
        NodeGroup sparing = DrainPreconditions.sparing(fleet.get(), group, batch.members());
        checkNotCalledOff();
        stage = new DrainStage.Called(removal, new ChangeResult.Unknown("the call to the provider failed"));
        return sparing;
    }

    private Removal ownRemoval() {
        return batch.members().stream()
                .filter(member -> member.node().equals(node))
                .findFirst()
                .orElseThrow();
    }

    /** A step of its own, since the call may have taken minutes. */
    private Instant takeAnswer(
            Removal removal, ChangeResult result, NodeApi api, Instant now, Consumer<Decision> report) {
        if (result instanceof ChangeResult.Refused
                || result instanceof ChangeResult.Withheld
                || result instanceof ChangeResult.Postponed) {
            Abort.Blame blame = result instanceof ChangeResult.Refused(ProviderError error) && !error.conflict()
                    ? Abort.Blame.GROUP
                    : Abort.Blame.NODE;
            return become(giveUp(new Abort("the provider did not delete it: " + result.problem(), blame), now), now);
        }
        context.activity().note(Activity.Kind.DELETE, group, now);
        boolean accepted = result instanceof ChangeResult.Done;
        stage = accepted
                ? new DrainStage.Deleting(now.plus(DELETION_PATIENCE))
                : new DrainStage.Deleting(now.plus(context.config().doubt()), removal.cause());
        if (accepted) {
            report.accept(DrainReport.deleted(node, group, removal.cause(), now));
            api.edit(node, fresh -> DrainMarks.inPhase(fresh, DrainRecord.Phase.DELETED, now));
        }
        return now;
    }

    private DrainStage recover(NodeApi api, ProviderReading fleet, Instant now) {
        Node fresh = api.read(node).filter(DrainMarks::ofDrain).orElse(null);
        if (fresh == null) {
            return new DrainStage.Over();
        }
        DrainRecord record = DrainRecord.of(fresh).orElse(null);
        if (record == null || record.phase() == DrainRecord.Phase.DRAINING) {
            return instance(fleet).isPresent() && !inTarget(fleet)
                    ? new DrainStage.Deleting(now.plus(context.config().doubt()))
                    : new DrainStage.Undoing(null);
        }
        // Another clock wrote that time.
        Instant since = Collections.min(List.of(record.since(), now));
        return record.phase() == DrainRecord.Phase.DELETING
                ? new DrainStage.Inherited(since)
                : new DrainStage.Deleting(since.plus(DELETION_PATIENCE));
    }

    /** Finishing is safer than undoing: a call that is still on its way would take the node with its new pods. */
    private Instant resume(Instant since, ProviderReading fleet, Instant now) {
        if (!fleet.asked().isAfter(since.plus(HANDOVER))) {
            return now.plus(POLL);
        }
        resumed = true;
        Instance running = instance(fleet)
                .filter(instance -> instance.state() != Instance.State.DELETING)
                .orElse(null);
        if (running == null) {
            return become(new DrainStage.Deleting(now.plus(context.config().doubt())), now);
        }
        Removal removal = new Removal(node, group, running, Removal.Cause.EMPTY, Set.of());
        batch = new DeletionBatch(List.of(removal));
        return become(new DrainStage.Emptied(removal, now), now);
    }

    private @Nullable Instant awaitEnd(
            DrainStage.Deleting deleting, ProviderReading fleet, Instant now, Consumer<Decision> report) {
        NodeGroup reading = fleet.group(group).orElse(null);
        boolean running = inTarget(fleet);
        boolean exists = inView().isPresent();
        boolean overdue = fleet.asked().isAfter(deleting.deadline());
        if (deleting.unconfirmed() != null && reading != null && instance(fleet).isEmpty()) {
            report.accept(DrainReport.deleted(node, group, deleting.unconfirmed(), now));
            stage = new DrainStage.Deleting(deleting.deadline());
        }
        if (!exists && (!running || overdue)) {
            context.outcomes().removed(node, group);
            stage = new DrainStage.Over();
            return null;
        }
        if (overdue && (reading == null || (running && reading.problem() == null))) {
            return become(
                    new DrainStage.Undoing(new Abort("the provider has not deleted its machine", Abort.Blame.GROUP)),
                    now);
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
        boolean changed = api.edit(
                node, fresh -> DrainMarks.cleared(fresh, context.config().cordon()));
        context.outcomes().rolledBack(node, group, cause, now);
        if (cause != null) {
            report.accept(DrainReport.rolledBack(node, group, cause.why(), now));
        } else if (changed) {
            report.accept(DrainReport.cleanedUp(node, now));
        }
        stage = new DrainStage.Over();
        return null;
    }

    private DrainStage giveUp(Abort cause, Instant now) {
        return resumed ? new DrainStage.Deleting(now.plus(context.config().doubt())) : new DrainStage.Undoing(cause);
    }

    private void checkNotCalledOff() {
        String why = calledOff;
        if (why != null) {
            throw new Abort(why, Abort.Blame.NOBODY);
        }
        Abort.ifBraked(context.brakes());
    }

    /** The view may lag behind our own marks, so it only says when to ask the API server. */
    private void checkStillMarked(NodeApi api) {
        if (inView().filter(DrainPreconditions::undisturbed).isEmpty()) {
            DrainPreconditions.stillMarked(readAfresh(api));
        }
    }

    private Optional<Node> inView() {
        return context.view().node(node.name()).filter(current -> current.uid().equals(node.uid()));
    }

    private Node readAfresh(NodeApi api) {
        return api.read(node).orElseThrow(() -> new Abort("the Node has been deleted or replaced", Abort.Blame.NOBODY));
    }

    private Optional<Instance> instance(ProviderReading fleet) {
        return fleet.group(group).map(reading -> reading.members().get(node.name()));
    }

    private Decision waiting(String message, Instant now) {
        return DrainReport.waiting(node, message, now).with("group", group);
    }

    private Instant become(DrainStage next, Instant now) {
        stage = next;
        return now;
    }

    String group() {
        return group;
    }

    DrainStage stage() {
        return stage;
    }

    /** Whether the group's target, as read, still counts this node. */
    boolean inTarget(ProviderReading fleet) {
        return instance(fleet)
                .filter(instance -> instance.state() != Instance.State.DELETING)
                .isPresent();
    }
}
