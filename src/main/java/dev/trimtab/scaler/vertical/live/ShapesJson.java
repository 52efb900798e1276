package dev.trimtab.scaler.vertical.live;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.trimtab.core.coordination.NodeShapes;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Nodes;
import dev.trimtab.scaler.vertical.spec.VpaStatusJson;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;

/** The nodes that can be added, as text. Only the leader knows them, and every replica's webhook must cap pods alike. */
final class ShapesJson {
    /** An object's annotations may have 256 KiB together. */
    private static final int LONGEST = 200_000;

    private ShapesJson() {}

    static String write(List<NodeShapes.Shape> shapes) {
        ArrayNode nodes = Json.array();
        int length = 0;
        for (NodeShapes.Shape shape : largestFirst(shapes)) {
            ObjectNode node = Json.object();
            node.putObject("metadata")
                    .put("name", shape.group())
                    .set(
                            "labels",
                            Json.tree(new TreeMap<>(Maps.filterKeys(
                                    shape.node().labels(), name -> !name.equals("kubernetes.io/hostname")))));
            ArrayNode taints = node.putObject("spec").putArray("taints");
            shape.node()
                    .taints()
                    .forEach(taint -> taints.addObject()
                            .put("key", taint.key())
                            .put("value", taint.value())
                            .put("effect", taint.effect()));
            node.putObject("status")
                    .set("allocatable", VpaStatusJson.amounts(shape.node().allocatable()));
            node.set("overhead", VpaStatusJson.amounts(shape.overhead()));
            length += node.toString().length() + 1;
            if (length <= LONGEST) {
                nodes.add(node);
            }
        }
        return nodes.toString();
    }

    /** Text that cannot be read gives no shapes, which caps pods to the nodes that exist. */
    static List<NodeShapes.Shape> read(String text) {
        try {
            return Fields.list(
                    Json.MAPPER.readTree(text),
                    node -> new NodeShapes.Shape(
                            Fields.key(node).name(), Nodes.read(node), Fields.resources(node.path("overhead"))));
        } catch (JsonProcessingException | IllegalArgumentException _) {
            return List.of();
        }
    }

    private static List<NodeShapes.Shape> largestFirst(List<NodeShapes.Shape> shapes) {
        return shapes.stream()
                .sorted(Comparator.<NodeShapes.Shape>comparingLong(
                                shape -> -shape.node().allocatable().memoryBytes())
                        .thenComparing(NodeShapes.Shape::group))
                .toList();
    }
}
