package dev.trimtab.nodes.provider;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.decode.Nodes;
import dev.trimtab.model.Key;
import dev.trimtab.model.Node;
import dev.trimtab.sandbox.cloud.Fleet;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A fleet whose Nodes are a list, and whose machines take so long that they stay as a test leaves them. */
public final class TestFleet implements AutoCloseable {
    private final Map<String, Node> nodes = new ConcurrentHashMap<>();
    private final Fleet fleet;

    public TestFleet(String scheme) {
        fleet = new Fleet(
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

    public Fleet fleet() {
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
