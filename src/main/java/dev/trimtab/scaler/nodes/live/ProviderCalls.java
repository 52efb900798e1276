package dev.trimtab.scaler.nodes.live;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Node;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.GroupChange;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.group.ScaleUpOrder;
import dev.trimtab.scaler.nodes.provider.CloudProvider;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** The calls that change something in a cloud, each checked at the last moment. They block, and never throw. */
public final class ProviderCalls {
    private static final Logger LOG = Logger.getLogger(ProviderCalls.class);

    private final CloudProvider provider;
    private final OrderLog orders;
    private final Brakes brakes;
    private final Supplier<List<Node>> freshNodes;
    private final Supplier<Optional<String>> refusal;

    /** The refusal says why this process may change nothing at this moment, if so. */
    public ProviderCalls(
            CloudProvider provider,
            OrderLog orders,
            Brakes brakes,
            Supplier<Optional<String>> refusal,
            Supplier<List<Node>> freshNodes) {
        this.freshNodes = freshNodes;
        this.provider = provider;
        this.orders = orders;
        this.brakes = brakes;
        this.refusal = refusal;
    }

    public ChangeResult send(GroupChange change) {
        return switch (change) {
            case ScaleUpOrder order -> grow(order);
            case GroupChange.Discard discard -> discard(discard);
            case GroupChange.Lower(NodeGroup group, int by) -> {
                orders.forget(group.id());
                yield shrink(() -> provider.lowerTarget(group, by));
            }
        };
    }

    /** Of several instances' results, the first that is not done. */
    public ChangeResult delete(NodeGroup group, List<Instance> instances) {
        orders.forget(group.id());
        return shrink(() -> {
            Map<Instance, ChangeResult> results = provider.delete(group, instances);
            return instances.stream()
                    .map(instance -> results.getOrDefault(
                            instance, new ChangeResult.Unknown("no answer about " + instance.id())))
                    .filter(result -> !(result instanceof ChangeResult.Done))
                    .findFirst()
                    .orElseGet(ChangeResult.Done::new);
        });
    }

    private ChangeResult discard(GroupChange.Discard discard) {
        List<Node> current;
        try {
            current = freshNodes.get();
        } catch (Failure e) {
            return new ChangeResult.Postponed(Objects.toString(e.getMessage()));
        }
        return discard.objection(current).orElseGet(() -> delete(discard.group(), discard.instances()));
    }

    private ChangeResult grow(ScaleUpOrder order) {
        ChangeResult result = switch (orders.intend(order.stored())) {
            case WriteResult.Done _ -> call(() -> provider.grow(order.group(), order.nodes()));
            case WriteResult.Withheld(String why) -> new ChangeResult.Withheld(why);
            case WriteResult.Failed(Reply reply) ->
                new ChangeResult.Postponed(
                        "the order could not be stored in ConfigMap " + OrderLog.CONFIG_MAP + ": " + reply.problem());
        };
        orders.close(order.stored(), result);
        return result;
    }

    private ChangeResult shrink(Supplier<ChangeResult> change) {
        return brakes.engaged()
                .<ChangeResult>map(brake -> new ChangeResult.Withheld(brake.message()))
                .orElseGet(() -> call(change));
    }

    private ChangeResult call(Supplier<ChangeResult> change) {
        try {
            return refusal.get().<ChangeResult>map(ChangeResult.Withheld::new).orElseGet(change);
        } catch (RuntimeException e) {
            LOG.debug("A call to the provider failed", e);
            return new ChangeResult.Unknown(e.toString());
        }
    }
}
