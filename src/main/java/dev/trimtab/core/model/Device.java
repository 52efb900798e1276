package dev.trimtab.core.model;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One device, and the nodes that can use it.
 *
 * @param unmodelled what it has that we do not model, such as {@code shared counters}; empty if nothing
 */
public record Device(Id id, Traits traits, Reach reach, List<Taint> taints, String unmodelled) {

    public record Id(String driver, String pool, String name) {}

    /** What selectors see. Each name has its domain in front, as in {@code gpu.example.com/model}. */
    public record Traits(String driver, Map<String, Value> attributes, Map<String, Quantity> capacity) {}

    public sealed interface Value {
        record Text(String text) implements Value {}

        record Whole(long number) implements Value {}

        record Flag(boolean set) implements Value {}

        record Version(String text) implements Value {}
    }

    /** One node by its name, or those that match a term, or else all. */
    public record Reach(String nodeName, @Nullable List<Placement.NodeTerm> terms) {
        public boolean includes(Node node) {
            return nodeName.isEmpty()
                    ? terms == null || terms.stream().anyMatch(term -> term.matches(node.name(), node.labels()))
                    : nodeName.equals(node.name());
        }
    }

    /** The GPUs of a node of which only the driver and the count are known. */
    public static List<Device> gpus(String driver, int count) {
        Traits traits = new Traits(driver, Map.of(driver + "/type", new Value.Text("gpu")), Map.of());
        return IntStream.range(0, count)
                .mapToObj(n -> new Device(
                        new Id(driver, "template", "gpu-" + n), traits, new Reach("template", null), List.of(), ""))
                .toList();
    }

    /** Its like on another node. */
    public Device copyOn(String nodeName) {
        return new Device(
                new Id(id.driver(), nodeName + "/" + id.pool(), id.name()),
                traits,
                new Reach(nodeName, null),
                List.of(),
                unmodelled);
    }
}
