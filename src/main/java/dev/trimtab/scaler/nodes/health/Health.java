package dev.trimtab.scaler.nodes.health;

import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Devices;
import dev.trimtab.core.model.Node;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.GroupChange;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.group.StoredOrder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Compares what the provider reports with the Nodes that exist, and follows our own changes. Not thread-safe. */
public final class Health {
    /** Of a group's last failure, which stays on record after it is over. */
    public static final String FAILURE_TOPIC = "failure";

    private final HealthConfig config;
    private final DeviceDrivers drivers;

    /** Kept when a group drops out of a reading, so that it cannot shed its back-off or an order that way. */
    private final Map<String, GroupTracker> trackers = new HashMap<>();

    public Health(HealthConfig config, Devices devices) {
        this.drivers = new DeviceDrivers(devices);
        this.config = config;
    }

    /** Counts an earlier leader's order as made, until the provider shows it or it is too old to take effect. */
    public void inherit(StoredOrder order) {
        tracker(order.group()).inherit(order);
    }

    public void begin(GroupChange change, Instant now) {
        tracker(change.group().id()).begin(change, now);
    }

    public Optional<Decision> answer(GroupChange change, ChangeResult result, Instant now) {
        return tracker(change.group().id()).answer(change, result, now);
    }

    /** The dying Nodes are those whose machines we have asked the provider to delete. */
    public ClusterState assess(
            List<Node> nodes, ProviderReading fleet, Set<String> dying, Instant now, Consumer<Decision> report) {
        Map<String, NodeGroup> owners = new HashMap<>();
        fleet.groups().forEach(group -> group.members().keySet().forEach(name -> owners.putIfAbsent(name, group)));
        drivers.learn(fleet.groups());
        Map<String, Readiness> readiness = new HashMap<>();
        Map<String, SequencedMap<Node, Readiness>> members = new HashMap<>();
        List<Node> unmanaged = new ArrayList<>();
        for (Node node : nodes) {
            NodeGroup group = owners.get(node.name());
            Readiness state = dying.contains(node.name()) || (group != null && deleting(group, node))
                    ? Readiness.BEING_DELETED
                    : Readiness.of(node, group, drivers.of(node, group), config, now);
            readiness.put(node.name(), state);
            if (group != null) {
                members.computeIfAbsent(group.id(), _ -> new TreeMap<>(Comparator.comparing(Node::name)))
                        .put(node, state);
            } else if (state != Readiness.BEING_DELETED) {
                unmanaged.add(node);
            }
        }
        List<GroupState> groups = fleet.groups().stream()
                .map(group -> tracker(group.id())
                        .assess(
                                group,
                                members.getOrDefault(group.id(), new LinkedHashMap<>()),
                                unmanaged,
                                fleet.asked(),
                                now,
                                report))
                .toList();
        Map<String, GroupState> groupsByNode = new HashMap<>();
        groups.forEach(group -> group.nodes().forEach(node -> groupsByNode.put(node.name(), group)));
        NodeCounts counts = NodeCounts.of(
                readiness.values(),
                groups.stream().mapToInt(group -> group.counts().unregistered()).sum(),
                groups.stream()
                        .mapToInt(group -> group.counts().longUnregistered())
                        .sum());
        return new ClusterState(
                nodes, readiness, groups, groupsByNode, counts, config.tolerates(counts.unready(), nodes.size()));
    }

    private static boolean deleting(NodeGroup group, Node node) {
        Instance instance = group.members().get(node.name());
        return instance != null && instance.state() == Instance.State.DELETING;
    }

    private GroupTracker tracker(String group) {
        return trackers.computeIfAbsent(group, id -> new GroupTracker(id, config));
    }
}
