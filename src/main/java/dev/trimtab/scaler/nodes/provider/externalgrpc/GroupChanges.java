package dev.trimtab.scaler.nodes.provider.externalgrpc;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Striped;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.provider.Bounds;
import dev.trimtab.scaler.nodes.provider.ExpectedSizes;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.DeleteRequest;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.ResizeRequest;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.WireNode;
import io.grpc.StatusRuntimeException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** The changing calls. Those for one group take turns, and each starts from the size that the server gives now. */
final class GroupChanges {
    private final GrpcConnection connection;
    private final GrpcGroupReader reader;
    private final ExpectedSizes expected;
    private final Authority authority;
    private final Striped<Lock> locks = Striped.lazyWeakLock(1024);

    GroupChanges(GrpcConnection connection, GrpcGroupReader reader, ExpectedSizes expected, Authority authority) {
        this.connection = connection;
        this.reader = reader;
        this.expected = expected;
        this.authority = authority;
    }

    ChangeResult resize(NodeGroup group, int by) {
        return inTurn(group, target -> {
            if (target != group.target()) {
                return ChangeResult.conflict("its target is " + target + " now, not " + group.target());
            }
            if (by < 0 && target + by < staying(group).size()) {
                return ChangeResult.conflict("it has more than " + (target + by) + " instances");
            }
            ResizeRequest request =
                    ResizeRequest.newBuilder().setId(group.id()).setDelta(by).build();
            return send(
                    group,
                    target,
                    by,
                    List.of(),
                    () -> by > 0
                            ? connection.call().nodeGroupIncreaseSize(request)
                            : connection.call().nodeGroupDecreaseTargetSize(request));
        });
    }

    /** In one call, as a group of all or nothing needs. An instance that has gone already is left out of it. */
    ChangeResult delete(NodeGroup group, List<Instance> instances, Function<Instance, WireNode> described) {
        return inTurn(group, target -> {
            Map<String, Instance> staying = staying(group);
            List<Instance> present = instances.stream()
                    .filter(instance -> staying.containsKey(instance.id()))
                    .distinct()
                    .toList();
            for (Instance instance : present) {
                if (instance.state() == Instance.State.UNKNOWN
                        || requireNonNull(staying.get(instance.id())).state() != instance.state()) {
                    return ChangeResult.conflict(
                            "instance " + instance.id() + " has changed, or is in a state that we do not know");
                }
            }
            DeleteRequest request = DeleteRequest.newBuilder()
                    .setId(group.id())
                    .addAllNodes(present.stream().map(described).toList())
                    .build();
            return present.isEmpty()
                    ? new ChangeResult.Done()
                    : send(
                            group,
                            target,
                            -present.size(),
                            present,
                            () -> connection.call().nodeGroupDeleteNodes(request));
        });
    }

    private Map<String, Instance> staying(NodeGroup group) {
        Map<String, Instance> instances = reader.instances(group.id());
        instances.values().removeIf(instance -> instance.state() == Instance.State.DELETING);
        return instances;
    }

    private ChangeResult inTurn(NodeGroup group, IntFunction<ChangeResult> change) {
        Lock lock = locks.get(group.id());
        lock.lock();
        try {
            return withheld().orElseGet(() -> change.apply(reader.target(group.id())));
        } catch (StatusRuntimeException e) {
            return ChangeResult.refused("Unreadable", connection.describe(e));
        } catch (BadInput e) {
            return ChangeResult.refused("Unreadable", String.valueOf(e.getMessage()));
        } finally {
            lock.unlock();
        }
    }

    private ChangeResult send(NodeGroup group, int from, int by, List<Instance> deleted, Supplier<?> call) {
        Optional<ChangeResult> obstacle =
                Bounds.check(from, from + by, group.min(), group.max()).or(this::withheld);
        if (obstacle.isPresent()) {
            return obstacle.get();
        }
        ChangeResult result = new ChangeResult.Done();
        try {
            var _ = call.get();
        } catch (StatusRuntimeException e) {
            if (!GrpcConnection.unanswered(e)) {
                return ChangeResult.refused(e.getStatus().getCode().name(), connection.describe(e));
            }
            result = new ChangeResult.Unknown(connection.describe(e));
        }
        expected.changed(group.id(), from, from + by, deleted);
        return result;
    }

    private Optional<ChangeResult> withheld() {
        return authority.refusal().map(ChangeResult.Withheld::new);
    }
}
