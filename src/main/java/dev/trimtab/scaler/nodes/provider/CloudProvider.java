package dev.trimtab.scaler.nodes.provider;

import dev.trimtab.core.model.Node;
import dev.trimtab.platform.cluster.Source;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import io.smallrye.mutiny.Multi;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A source of node groups. Calls block, each for a bounded time, and may come from several threads at once. A change
 * is sent at most once, only after {@code Writes.refusal()} has let it pass, and never beyond the group's bounds.
 */
public interface CloudProvider extends Source, AutoCloseable {
    /**
     * Reads every group. One that cannot be read comes back with its problem, and stops no other. Our own accepted
     * changes show at once, even if the provider's reads lag.
     *
     * @throws Failure if not even the list of groups can be read
     */
    List<NodeGroup> refresh(List<Node> nodes);

    /** Raises the target by a positive number. The group is as the last refresh gave it. */
    ChangeResult grow(NodeGroup group, int by);

    /** Deletes these very instances, and lowers the target by as many. The result has an entry for each. */
    Map<Instance, ChangeResult> delete(NodeGroup group, List<Instance> instances);

    /** Gives up a positive number of orders that no instance backs. It never removes a machine. */
    ChangeResult lowerTarget(NodeGroup group, int by);

    /** Names what changed, whenever a refresh would now say something new. Silent if the provider cannot tell. */
    default Multi<String> changes() {
        return Multi.createFrom().nothing();
    }

    /** What the first refresh still waits for. */
    @Override
    default Optional<String> waitingFor() {
        return Optional.empty();
    }

    @Override
    void close();
}
