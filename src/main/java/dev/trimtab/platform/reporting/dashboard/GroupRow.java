package dev.trimtab.platform.reporting.dashboard;

import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Node;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One node group and its nodes.
 *
 * @param id empty for the nodes that are in no group
 */
@RegisterForReflection
record GroupRow(String id, Map<String, String> facts, String message, List<NodeRow> nodes) {

    @RegisterForReflection
    record NodeRow(String name, boolean ready, String reason, String message) {}

    static List<GroupRow> all(ClusterView view, List<Decision> answers) {
        Map<String, Decision> aboutNodes = latestOf(answers, "Node", "group");
        Map<String, List<NodeRow>> nodes = new HashMap<>();
        view.nodes().all().stream().sorted(Comparator.comparing(Node::name)).forEach(node -> {
            Optional<Decision> answer = Optional.ofNullable(aboutNodes.get(node.name()));
            nodes.computeIfAbsent(answer.map(it -> it.facts().get("group")).orElse(""), _ -> new ArrayList<>())
                    .add(new NodeRow(
                            node.name(),
                            node.has("Ready"),
                            answer.map(it -> it.reason().code()).orElse(""),
                            answer.map(Decision::message).orElse("")));
        });
        return Stream.concat(
                        latestOf(answers, "NodeGroup", "target").entrySet().stream()
                                .map(group -> new GroupRow(
                                        group.getKey(),
                                        group.getValue().facts(),
                                        group.getValue().message(),
                                        nodes.getOrDefault(group.getKey(), List.of()))),
                        Optional.ofNullable(nodes.get(""))
                                .map(rest ->
                                        new GroupRow("", Map.of(), "Trimtab neither adds nor removes these.", rest))
                                .stream())
                .toList();
    }

    /** By name, the latest Decision that has this fact about each object of a kind. */
    private static Map<String, Decision> latestOf(List<Decision> answers, String kind, String fact) {
        return answers.stream()
                .filter(decision -> decision.subject().kind().equals(kind)
                        && decision.facts().containsKey(fact))
                .collect(Collectors.toMap(
                        decision -> decision.subject().key().name(),
                        decision -> decision,
                        BinaryOperator.maxBy(Comparator.comparing(Decision::time)),
                        TreeMap::new));
    }
}
