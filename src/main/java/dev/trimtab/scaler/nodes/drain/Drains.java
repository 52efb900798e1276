package dev.trimtab.scaler.nodes.drain;

import dev.trimtab.core.model.Node;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.health.ProviderReading;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The drains under way. Passes add to it; each drain is stepped on its own. */
public final class Drains {
    /**
     * The drains as one pass sees them.
     *
     * @param nodes the names of all that are being removed, or put back
     * @param outgoing all but those that are being put back
     * @param dying those for whose machines the provider may have been asked
     * @param movingPods those that still have pods to move
     * @param active how many count against {@code --max-scale-down-parallelism}
     * @param inTarget by group, how many its target still counts
     */
    public record UnderWay(
            Set<String> nodes,
            Set<String> outgoing,
            Set<String> dying,
            Set<String> movingPods,
            int active,
            Map<String, Integer> inTarget) {
        public int leaving(String group) {
            return inTarget.getOrDefault(group, 0);
        }
    }

    private final DrainContext context;
    private final Map<String, Drain> byNode = new ConcurrentHashMap<>();

    /** The marked Nodes as last looked into, so that a view that lags behind a roll-back does not start another. */
    private final Map<String, Node> lookedInto = new HashMap<>();

    public Drains(DrainContext context) {
        this.context = context;
    }

    /** Their machines are deleted in one call, or not at all. */
    public List<Drain> start(List<Removal> together) {
        DeletionBatch batch = new DeletionBatch(together);
        List<Drain> started = together.stream()
                .map(removal -> Drain.of(context, removal, batch))
                .toList();
        started.forEach(drain -> byNode.put(drain.node().name(), drain));
        return started;
    }

    /** Forgets the drains that are over, and takes up each marked Node that has none. */
    public List<Drain> adopt(List<Node> nodes, ProviderReading fleet) {
        byNode.values().removeIf(drain -> drain.stage() instanceof DrainStage.Over);
        List<Node> marked = nodes.stream().filter(DrainMarks::ofDrain).toList();
        lookedInto.keySet().retainAll(marked.stream().map(Node::name).collect(Collectors.toSet()));
        List<Drain> adopted = new ArrayList<>();
        for (Node node : marked) {
            if (!byNode.containsKey(node.name()) && !node.equals(lookedInto.get(node.name()))) {
                groupOf(node, fleet).ifPresent(group -> {
                    Drain drain = Drain.found(context, node, group);
                    lookedInto.put(node.name(), node);
                    byNode.put(node.name(), drain);
                    adopted.add(drain);
                });
            }
        }
        return adopted;
    }

    public Optional<Drain> of(String node) {
        return Optional.ofNullable(byNode.get(node));
    }

    public List<Drain> all() {
        return byNode.values().stream()
                .filter(drain -> !(drain.stage() instanceof DrainStage.Over))
                .toList();
    }

    public UnderWay underWay(ProviderReading fleet) {
        List<Drain> drains = all();
        return new UnderWay(
                names(drains, _ -> true),
                names(drains, stage -> stage.reversible() || stage.dying()),
                names(drains, DrainStage::dying),
                names(drains, DrainStage::movesPods),
                names(drains, DrainStage::active).size(),
                drains.stream()
                        .filter(drain -> drain.inTarget(fleet))
                        .collect(Collectors.toMap(Drain::group, _ -> 1, Integer::sum)));
    }

    /** A taint without our record, on a node that we do not manage, is somebody else's business. */
    private static Optional<String> groupOf(Node node, ProviderReading fleet) {
        return fleet.groups().stream()
                .filter(group -> group.members().containsKey(node.name()))
                .map(NodeGroup::id)
                .findFirst()
                .or(() -> DrainRecord.of(node).map(DrainRecord::group));
    }

    private static Set<String> names(List<Drain> drains, Predicate<DrainStage> which) {
        return drains.stream()
                .filter(drain -> which.test(drain.stage()))
                .map(drain -> drain.node().name())
                .collect(Collectors.toSet());
    }
}
