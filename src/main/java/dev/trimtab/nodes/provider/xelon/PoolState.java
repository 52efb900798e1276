package dev.trimtab.nodes.provider.xelon;

import dev.trimtab.model.Node;
import dev.trimtab.nodes.group.Instance;
import dev.trimtab.nodes.group.NodeGroup;
import dev.trimtab.nodes.provider.Members;
import dev.trimtab.nodes.provider.PoolBounds;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one pool.
 *
 * @param pool the last good read; null before the first
 * @param queued additions that wait for their turn, and are not orders yet
 * @param problem why the latest read failed; null if it did not
 */
record PoolState(
        @Nullable Pool pool,
        Orders orders,
        int queued,
        @Nullable String problem) {
    static final PoolState UNREAD = new PoolState(null, Orders.NONE, 0, "its first read is under way");

    private static final String SCHEME = "xelon://";

    List<Instance> instances() {
        return vms().stream().map(this::instance).toList();
    }

    /** The size that the pool will have once every order has arrived. */
    int ordered() {
        return (int) instances().stream()
                        .filter(instance -> instance.state() != Instance.State.DELETING)
                        .count()
                + orders.additions().size();
    }

    /** Whether something is under way that polling should follow closely. */
    boolean changing() {
        return !orders.isEmpty()
                || instances().stream()
                        .anyMatch(instance -> instance.state() == Instance.State.CREATING
                                || instance.state() == Instance.State.DELETING);
    }

    /** Nodes are matched by provider id alone, never by name. */
    NodeGroup group(PoolBounds bounds, List<Node> nodes) {
        Map<String, Instance> byProviderId = vms().stream()
                .filter(vm -> !vm.localId().isEmpty())
                .collect(Collectors.toMap(vm -> SCHEME + vm.localId(), this::instance));
        return NodeGroup.of(bounds.id(), bounds.min(), bounds.max(), ordered() + queued)
                .withInstances(instances(), Members.byProviderId(nodes, byProviderId))
                .withProblem(problem);
    }

    PoolState withOrders(Orders newOrders) {
        return new PoolState(pool, newOrders, queued, problem);
    }

    PoolState queuing(int more) {
        return new PoolState(pool, orders, queued + more, problem);
    }

    private List<Pool.Vm> vms() {
        return pool == null ? List.of() : pool.vms();
    }

    private Instance instance(Pool.Vm vm) {
        return Instance.of(vm.id(), orders.deletions().containsKey(vm.id()) ? Instance.State.DELETING : vm.state());
    }
}
