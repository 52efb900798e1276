package dev.trimtab.scaler.nodes.provider.clusterapi;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.trimtab.core.model.Node;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds the Node of a Machine. A doubtful match is none, because the Machine is what gets deleted. */
final class NodeMatcher {
    private final ListMultimap<String, Node> byProviderId;
    private final ListMultimap<String, Node> byAnnotation;
    private final Map<String, Long> claims;

    NodeMatcher(List<Node> nodes, List<Machine> allMachines, ClusterApiConfig config) {
        String machine = config.key("machine");
        String namespace = config.key("cluster-namespace");
        byProviderId = Multimaps.index(nodes, node -> comparable(node.providerId()));
        byAnnotation = Multimaps.index(
                nodes,
                node -> node.annotations().getOrDefault(namespace, "") + "/"
                        + node.annotations().getOrDefault(machine, ""));
        claims = allMachines.stream()
                .collect(Collectors.groupingBy(each -> comparable(each.providerId()), Collectors.counting()));
    }

    /** Providers and kubelets spell the front of an id differently. Azure's scale sets only number its end. */
    static String comparable(String providerId) {
        return providerId.startsWith("azure://") && providerId.contains("/virtualMachineScaleSets/")
                ? providerId
                : providerId.substring(providerId.lastIndexOf('/') + 1);
    }

    Optional<Node> nodeOf(Machine machine) {
        Predicate<Node> plausible =
                node -> machine.nodeName().isEmpty() || machine.nodeName().equals(node.name());
        // The Machines of two clusters may share an id, and then only the Node's annotations tell them apart.
        boolean unique = claims.getOrDefault(comparable(machine.providerId()), 0L) <= 1;
        return only(unique ? withId(machine.providerId()) : List.of(), plausible)
                .or(() -> only(byAnnotation.get(machine.key().toString()), plausible));
    }

    /** For a MachinePool's instance that has no Machine. */
    Optional<Node> nodeOf(String providerId) {
        return only(withId(providerId), _ -> true);
    }

    private List<Node> withId(String providerId) {
        return comparable(providerId).isEmpty() ? List.of() : byProviderId.get(comparable(providerId));
    }

    private static Optional<Node> only(List<Node> nodes, Predicate<Node> plausible) {
        List<Node> found = nodes.stream().filter(plausible).toList();
        return found.size() == 1 ? Optional.of(found.getFirst()) : Optional.empty();
    }
}
