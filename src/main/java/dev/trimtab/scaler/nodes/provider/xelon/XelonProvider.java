package dev.trimtab.scaler.nodes.provider.xelon;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Node;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.platform.cluster.Broadcast;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.provider.Bounds;
import dev.trimtab.scaler.nodes.provider.CloudProvider;
import dev.trimtab.scaler.nodes.provider.PoolBounds;
import io.smallrye.mutiny.Multi;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code --cloud-provider=xelon}. A refresh makes no call: it reports what the pools' own polling has seen. */
public final class XelonProvider implements CloudProvider {
    private final Map<String, PoolWorker> pools = new LinkedHashMap<>();
    private final Broadcast<String> changes = new Broadcast<>();

    private XelonProvider() {}

    /** Throws {@link BadInput} for what Xelon cannot scale. */
    public static List<PoolBounds> checked(List<PoolBounds> pools) {
        if (pools.isEmpty()) {
            throw new BadInput(
                    "--cloud-provider=xelon needs --nodes=min:max:pool; `trimtab xelon pools` lists the ids");
        }
        for (PoolBounds pool : pools) {
            if (!XelonAccount.ID.matcher(pool.id()).matches()) {
                throw new BadInput("--nodes: '" + pool.id() + "' is not a pool's id; `trimtab xelon pools` lists them");
            }
            if (pool.min() < 1) {
                throw new BadInput("--nodes: pool " + pool.id()
                        + " needs a minimum of 1 or more, since Xelon does not describe the nodes of an empty pool");
            }
        }
        return pools;
    }

    public static XelonProvider start(
            XelonAccount account,
            List<PoolBounds> pools,
            Authority authority,
            XelonTiming timing,
            InstantSource clock) {
        XelonProvider provider = new XelonProvider();
        XelonApi api = new XelonApi(account, timing.call(), clock);
        for (PoolBounds bounds : pools) {
            PoolKeeper keeper = new PoolKeeper(bounds.id(), api, authority, timing, clock);
            provider.pools.put(bounds.id(), new PoolWorker(bounds, keeper, timing, provider.changes::send));
        }
        provider.pools.values().forEach(PoolWorker::start);
        return provider;
    }

    @Override
    public List<NodeGroup> refresh(List<Node> nodes) {
        return pools.values().stream().map(pool -> pool.group(nodes)).toList();
    }

    @Override
    public ChangeResult grow(NodeGroup group, int by) {
        return pool(group).inTurn(keeper -> keeper.grow(group, Bounds.positive(by)));
    }

    @Override
    public Map<Instance, ChangeResult> delete(NodeGroup group, List<Instance> instances) {
        Map<Instance, ChangeResult> results = new LinkedHashMap<>();
        instances.forEach(instance ->
                results.put(instance, pool(group).inTurn(keeper -> keeper.delete(group, instance))));
        return results;
    }

    @Override
    public ChangeResult lowerTarget(NodeGroup group, int by) {
        return pool(group).inTurn(keeper -> keeper.giveUp(group, Bounds.positive(by)));
    }

    @Override
    public Multi<String> changes() {
        return changes.stream();
    }

    @Override
    public Optional<String> waitingFor() {
        return pools.values().stream().allMatch(PoolWorker::unread)
                ? Optional.of("the first read of Xelon's pools is under way")
                : Optional.empty();
    }

    @Override
    public void close() {
        pools.values().forEach(PoolWorker::close);
    }

    private PoolWorker pool(NodeGroup group) {
        return requireNonNull(pools.get(group.id()), group.id());
    }
}
