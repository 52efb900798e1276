package dev.trimtab.scaler.nodes.provider;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.lab.sandbox.cloud.VirtualMachines;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Nodes;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A fleet whose Nodes are a list, and whose machines take so long that they stay as a test leaves them. */
public final class TestFleet implements AutoCloseable {
    private final Map<String, Node> nodes = new ConcurrentHashMap<>();
    private final VirtualMachines fleet;

    public TestFleet(String scheme) {
        fleet = new VirtualMachines(
                scheme,
                Duration.ofHours(1),
                machine -> nodes.put(machine.name(), node(machine.name(), machine.providerId())),
                nodes::remove);
    }

    public static Node node(String name, String providerId) {
        ObjectNode node = Kind.NODE.blank(Key.clusterWide(name));
        node.putObject("spec").put("providerID", providerId);
        return Nodes.read(node);
    }

    public VirtualMachines fleet() {
        return fleet;
    }

    public List<Node> nodes() {
        return List.copyOf(nodes.values());
    }

    @Override
    public void close() {
        fleet.close();
    }
}
