package dev.trimtab.scaler.nodes.health;

import dev.trimtab.core.model.Device;
import dev.trimtab.core.model.Devices;
import dev.trimtab.core.model.Node;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Knows which drivers publish devices on each group's nodes, and so which nodes still wait for theirs. */
final class DeviceDrivers {

    /** How far a node's devices are. */
    enum State {
        NONE_EXPECTED,
        AWAITED,
        PUBLISHED
    }

    private final Devices devices;

    /** Kept while a group is empty. */
    private final Map<String, Set<String>> seen = new HashMap<>();

    DeviceDrivers(Devices devices) {
        this.devices = devices;
    }

    void learn(List<NodeGroup> groups) {
        seen.keySet().retainAll(groups.stream().map(NodeGroup::id).collect(Collectors.toSet()));
        for (NodeGroup group : devices.slices().size() == 0 ? List.<NodeGroup>of() : groups) {
            Set<String> drivers =
                    driversOf(group.members().keySet().stream().flatMap(name -> devices.of(name).stream()));
            if (!drivers.isEmpty()) {
                seen.put(group.id(), drivers);
            }
        }
    }

    State of(Node node, @Nullable NodeGroup group) {
        if (group == null || devices.classes().size() == 0) {
            return State.NONE_EXPECTED;
        }
        Set<String> expected = seen.getOrDefault(group.id(), driversOf(group.devices().stream()));
        if (expected.isEmpty()) {
            return State.NONE_EXPECTED;
        }
        return driversOf(devices.of(node.name()).stream()).containsAll(expected) ? State.PUBLISHED : State.AWAITED;
    }

    private static Set<String> driversOf(Stream<Device> devices) {
        return devices.map(device -> device.id().driver()).collect(Collectors.toSet());
    }
}
