package dev.trimtab.scaler.nodes.provider.clusterapi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Striped;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Failure;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.group.ProviderError;
import dev.trimtab.scaler.nodes.provider.Bounds;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The writes to a group, one at a time. A Machine is always marked before replicas are lowered for it, so a crash can
 * leave a mark too many, which {@link #sweep} takes back, but never a choice for Cluster API to make.
 */
final class GroupScaling {
    private static final Logger LOG = Logger.getLogger(GroupScaling.class);

    /** Cluster API's own status updates move the resource version, so a few conflicts mean nothing. */
    private static final int ATTEMPTS = 5;

    private final FreshReads reads;
    private final Writes writes;
    private final OwnWrites own;
    private final Striped<Lock> locks = Striped.lazyWeakLock(1024);

    GroupScaling(FreshReads reads, Writes writes, OwnWrites own) {
        this.reads = reads;
        this.writes = writes;
        this.own = own;
    }

    /** Moves replicas from the size that the caller saw. Lowering stops at the Machines that exist. */
    ChangeResult resize(Scalable group, int from, int by) {
        return change(group, reads::groupAlone, now -> {
            int to = from + by;
            if (now.group().target() != from) {
                return ChangeResult.conflict("it has " + now.group().target() + " replicas now, not " + from);
            }
            if (now.group().paused()) {
                return ChangeResult.conflict("it is paused");
            }
            int staying = by < 0 ? reads.withMachines(now).census().staying() : 0;
            if (by < 0 && to < staying) {
                return ChangeResult.conflict("it has " + staying + " machines, more than " + to);
            }
            return outOfBounds(now.group(), to).orElseGet(() -> scale(now.group(), now.version(), to));
        });
    }

    /** A Machine that has become a Node goes only if the caller saw that Node, and so has drained it. */
    ChangeResult delete(Scalable group, NodeGroup seen, Instance instance) {
        boolean hasNode = seen.members().containsValue(instance);
        // A minimum of 0 is how the removal of an instance without a Node is forced.
        boolean forced = !hasNode && seen.min() == 0;
        return change(
                group,
                reads::read,
                now -> now.census().machines().stream()
                        .filter(machine -> machine.instanceId().equals(instance.id()))
                        .findFirst()
                        .map(machine -> hasNode || machine.nodeName().isEmpty()
                                ? delete(now, machine, forced)
                                : ChangeResult.conflict(
                                        "Machine " + machine.key() + " has become Node " + machine.nodeName()))
                        .orElseGet(() -> now.census().passedOver()
                                ? lowerForPassedOver(now)
                                : ChangeResult.conflict("it has no Machine " + instance.id())));
    }

    /**
     * Cluster API picks among marked Machines as it likes, so it can spend the lowering for an earlier one on the one that we
     * have just marked. The earlier one then needs this lowering.
     */
    private ChangeResult lowerForPassedOver(FreshReads.Reading now) {
        int to = now.group().target() - 1;
        return outOfBounds(now.group(), to).orElseGet(() -> scale(now.group(), now.groupVersion(), to));
    }

    /**
     * Takes back our marks that no lowering followed.
     *
     * @param waitedOut whether the write that was to follow a mark can no longer be on its way
     */
    void sweep(Scalable group, Predicate<Machine> waitedOut) {
        Lock lock = locks.get(group.id());
        if (writes.refusal().isPresent() || !lock.tryLock()) {
            return;
        }
        try {
            FreshReads.Reading now = reads.read(group);
            for (Machine machine : now.census().markedInVain()) {
                DeleteMark.of(machine)
                        .filter(mark -> !mark.groupVersion().equals(now.groupVersion()) || waitedOut.test(machine))
                        .ifPresent(_ -> unmark(machine, now.machineVersions().getOrDefault(machine.key(), "")));
            }
        } catch (Failure e) {
            LOG.warnf("Cannot check the marked Machines of %s: %s", group.id(), e.getMessage());
        } finally {
            lock.unlock();
        }
    }

    private <R> ChangeResult change(Scalable group, Function<Scalable, R> read, Function<R, ChangeResult> attempt) {
        Optional<String> refusal = writes.refusal();
        if (refusal.isPresent()) {
            return new ChangeResult.Withheld(refusal.get());
        }
        Lock lock = locks.get(group.id());
        lock.lock();
        try {
            ChangeResult result = attempt.apply(read.apply(group));
            for (int tried = 1; tried < ATTEMPTS && lostRace(result); tried++) {
                result = attempt.apply(read.apply(group));
            }
            return result;
        } catch (FreshReads.Unavailable e) {
            return new ChangeResult.Postponed("cannot read " + group.id() + ": " + e.getMessage());
        } catch (Failure | BadInput e) {
            return ChangeResult.refused("Unreadable", "cannot read " + group.id() + ": " + e.getMessage());
        } finally {
            lock.unlock();
        }
    }

    private ChangeResult delete(FreshReads.Reading now, Machine machine, boolean forced) {
        GroupMachines census = now.census();
        int to = now.group().target() - 1;
        if (machine.deleting() && census.passedOver()) {
            return lowerForPassedOver(now);
        }
        if (machine.deleting() || census.leaving().contains(machine)) {
            return new ChangeResult.Done();
        }
        Optional<ChangeResult> refusal = outOfBounds(now.group(), to)
                .filter(_ -> !forced || to < 0)
                .or(() -> census.hold(machine).map(ChangeResult::conflict));
        if (refusal.isPresent()) {
            return refusal.get();
        }
        if (census.staying() <= to) {
            return ChangeResult.conflict("it is short of Machines, so lowering its replicas would remove none");
        }
        return own.whileMarking(machine, () -> markAndLower(now, machine, to));
    }

    private ChangeResult markAndLower(FreshReads.Reading now, Machine machine, int to) {
        WriteResult marked = annotate(
                machine,
                new DeleteMark(to, now.groupVersion()).toString(),
                now.machineVersions().getOrDefault(machine.key(), ""));
        if (!(marked instanceof WriteResult.Done(JsonNode withMark))) {
            return notDone(marked);
        }
        ChangeResult result = scale(now.group(), now.groupVersion(), to);
        switch (result) {
            case ChangeResult.Done _, ChangeResult.Unknown _ -> own.deleted(machine);
            default -> unmark(machine, Fields.resourceVersion(withMark));
        }
        return result;
    }

    private ChangeResult scale(Scalable group, String version, int to) {
        WriteResult outcome = writes.scale(group.kind(), group.key(), to, version);
        if (!outcome.done() && !mayHaveArrived(outcome)) {
            return notDone(outcome);
        }
        own.resized(group, to);
        return outcome.done() ? new ChangeResult.Done() : new ChangeResult.Unknown(outcome.problem());
    }

    private Optional<ChangeResult> outOfBounds(Scalable group, int to) {
        GroupAnnotations annotations = new GroupAnnotations(group, reads.config());
        return Bounds.check(group.target(), to, annotations.min(), annotations.max());
    }

    private void unmark(Machine machine, String version) {
        WriteResult outcome = annotate(machine, null, version);
        if (outcome instanceof WriteResult.Failed) {
            LOG.warnf("Machine %s keeps its mark until a later pass: %s", machine.key(), outcome.problem());
        }
    }

    private WriteResult annotate(Machine machine, @Nullable String mark, String version) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata")
                .put("resourceVersion", version)
                .putObject("annotations")
                .put(reads.config().key(Machine.DELETE_ANNOTATION), mark);
        return writes.patch(reads.watches().machineKind(), machine.key(), Patch.merge(patch));
    }

    /** A webhook that cannot be called also gives 500, but before anything is stored. */
    private static boolean mayHaveArrived(WriteResult outcome) {
        return outcome instanceof WriteResult.Failed(Reply reply)
                && (reply.code() == 0 || reply.code() >= 500)
                && !reply.problem().contains("failed calling webhook");
    }

    private static ChangeResult notDone(WriteResult outcome) {
        if (!(outcome instanceof WriteResult.Failed(Reply reply))) {
            return new ChangeResult.Withheld(outcome.problem());
        }
        // A webhook that cannot be called is Cluster API's own, and so the provider's failure.
        return reply.unavailable() && !reply.problem().contains("failed calling webhook")
                ? new ChangeResult.Postponed(reply.problem())
                : new ChangeResult.Refused(new ProviderError("HTTP" + reply.code(), reply.problem(), reply.conflict()));
    }

    private static boolean lostRace(ChangeResult result) {
        return result instanceof ChangeResult.Refused(ProviderError error)
                && error.code().equals("HTTP409");
    }
}
