package dev.trimtab.scaler.nodes.health;

import com.google.common.base.Ascii;
import dev.trimtab.core.model.Node;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One group's instances that stand behind no Node, and whether they might after all be Nodes that we fail to match. */
final class Unregistered {
    private Map<String, Instant> firstSeen = Map.of();
    private List<Instance> late = List.of();

    /** The UIDs of Nodes that were in no group while every instance of this one was accounted for. */
    private Set<String> bystanders = Set.of();

    void update(NodeGroup group, List<Instance> nodeless, List<Node> unmanaged, Instant asked, Duration patience) {
        Map<String, Instant> seen = new HashMap<>();
        nodeless.forEach(instance -> seen.put(instance.id(), firstSeen.getOrDefault(instance.id(), asked)));
        firstSeen = seen;
        // Measured between readings, so that an instance is late only if the provider has just said so again.
        late = nodeless.stream()
                .filter(instance ->
                        !seen.getOrDefault(instance.id(), asked).plus(patience).isAfter(asked))
                .toList();
        if (group.withoutNode().isEmpty() && group.target() <= group.members().size()) {
            bystanders = unmanaged.stream()
                    .filter(node -> node.created().isBefore(asked))
                    .map(Node::uid)
                    .collect(Collectors.toSet());
        }
    }

    int count() {
        return firstSeen.size();
    }

    List<Instance> late() {
        return late;
    }

    /** Nodes of no group that could be these very instances, under a provider id that is missing or spelt otherwise. */
    List<Node> lookalikes(List<Node> members, List<Node> unmanaged, Duration patience) {
        if (firstSeen.isEmpty()) {
            return List.of();
        }
        Set<String> schemes =
                members.stream().map(node -> scheme(node.providerId())).collect(Collectors.toSet());
        Set<String> names =
                firstSeen.keySet().stream().map(Unregistered::lastSegment).collect(Collectors.toSet());
        Instant longBefore = Collections.min(firstSeen.values()).minus(patience);
        return unmanaged.stream()
                .filter(node -> names.contains(lastSegment(node.providerId()))
                        || names.contains(lastSegment(node.name()))
                        || !(bystanders.contains(node.uid())
                                || controlPlane(node)
                                || (!node.providerId().isEmpty()
                                        && schemes.contains(scheme(node.providerId()))
                                        && node.created().isBefore(longBefore))))
                .toList();
    }

    private static boolean controlPlane(Node node) {
        return node.labels().containsKey("node-role.kubernetes.io/control-plane")
                || node.labels().containsKey("node-role.kubernetes.io/master");
    }

    private static String scheme(String providerId) {
        return providerId.substring(0, providerId.indexOf(':') + 1);
    }

    private static String lastSegment(String id) {
        return Ascii.toLowerCase(id.substring(id.lastIndexOf('/') + 1));
    }
}
