package dev.trimtab.scaler.nodes.provider.xelon;

import dev.trimtab.core.model.Node;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.provider.Members;
import dev.trimtab.scaler.nodes.provider.PoolBounds;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one pool.
 *
 * @param pool the last good read; null before the first
 * @param problem why the latest read failed; null if it did not
 */
record PoolState(
        @Nullable XelonPool pool,
        UnconfirmedChanges orders,
        @Nullable String problem) {
    static final PoolState UNREAD = new PoolState(null, UnconfirmedChanges.NONE, "its first read is under way");

    private static final String SCHEME = "xelon://";

    /** How many nodes exist and are to stay. */
    int size() {
        return (int) vms().stream()
                .filter(vm -> instance(vm).state() != Instance.State.DELETING)
                .count();
    }

    /** The size once every order has arrived. */
    int target() {
        return size() + orders.additions().size();
    }

    /** A node's state in Xelon's own words. One that has gone is as good as being deleted. */
    Instance.State reported(String id) {
        return vms().stream()
                .filter(vm -> vm.id().equals(id))
                .map(XelonPool.Vm::state)
                .findFirst()
                .orElse(Instance.State.DELETING);
    }

    /** Whether something is under way that polling should follow closely. */
    boolean changing() {
        return !orders.isEmpty()
                || vms().stream()
                        .anyMatch(vm -> vm.state() == Instance.State.CREATING || vm.state() == Instance.State.DELETING);
    }

    /** Nodes are matched by provider id alone, never by name. */
    NodeGroup group(PoolBounds bounds, List<Node> nodes) {
        Map<String, Instance> byProviderId = vms().stream()
                .filter(vm -> !vm.localId().isEmpty())
                .collect(Collectors.toMap(vm -> SCHEME + vm.localId(), this::instance));
        return NodeGroup.of(bounds.id(), bounds.min(), bounds.max(), target())
                .withInstances(vms().stream().map(this::instance).toList(), Members.byProviderId(nodes, byProviderId))
                .withProblem(problem);
    }

    PoolState withOrders(UnconfirmedChanges newOrders) {
        return new PoolState(pool, newOrders, problem);
    }

    private List<XelonPool.Vm> vms() {
        return pool == null ? List.of() : pool.vms();
    }

    private Instance instance(XelonPool.Vm vm) {
        return Instance.of(vm.id(), orders.deletions().containsKey(vm.id()) ? Instance.State.DELETING : vm.state());
    }
}
