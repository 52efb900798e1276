package dev.trimtab.platform.reporting.dashboard;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.reporting.DecisionJson;
import dev.trimtab.platform.reporting.dashboard.Loads.Load;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the dashboard's front page shows, as {@code /api/overview} gives it.
 *
 * @param role {@code leader}, {@code standby} or {@code observer}
 * @param brake why nothing shrinks, if that is so
 * @param scalers the current Decisions about each scaler as a whole
 */
@RegisterForReflection
record Overview(
        String role,
        @Nullable String brake,
        List<DecisionJson> scalers,
        JsonNode cluster,
        List<WorkloadRow> workloads,
        List<Group> groups) {

    @RegisterForReflection
    record WorkloadRow(
            String kind,
            String namespace,
            String name,
            int pods,
            int ready,
            @Nullable Double cpuUsed,
            double cpuRequested,
            @Nullable Double memoryUsed,
            double memoryRequested,
            Set<String> scalers) {}

    @RegisterForReflection
    record Group(String id, Map<String, String> facts, String message, List<NodeRow> nodes) {}

    @RegisterForReflection
    record NodeRow(
            String name,
            String gate,
            String reason,
            String message,
            @Nullable String nextChange) {}

    static Overview of(String role, @Nullable String brake, List<Decision> answers, Loads loads) {
        List<DecisionJson> scalers = answers.stream()
                .filter(decision -> decision.subject().equals(Decision.wholeScaler(decision.scaler())))
                .map(decision -> DecisionJson.of(0, decision))
                .toList();
        return new Overview(role, brake, scalers, loads.cluster(), workloads(answers, loads), groups(answers));
    }

    private static List<WorkloadRow> workloads(List<Decision> answers, Loads loads) {
        Map<Ref.Id, Set<String>> scalers = new HashMap<>();
        answers.stream()
                .filter(decision -> decision.scaler() != Scaler.NODES)
                .forEach(decision -> Stream.concat(Stream.of(decision.subject()), decision.related().stream())
                        .forEach(ref -> scalers.computeIfAbsent(ref.id(), _ -> new TreeSet<>())
                                .add(decision.scaler().label())));
        return loads.latest().entrySet().stream()
                .map(entry -> row(entry.getKey(), entry.getValue(), scalers.getOrDefault(entry.getKey(), Set.of())))
                .sorted(Comparator.comparing((WorkloadRow row) -> row.scalers().isEmpty())
                        .thenComparing(WorkloadRow::namespace)
                        .thenComparing(WorkloadRow::name))
                .toList();
    }

    private static WorkloadRow row(Ref.Id id, Load load, Set<String> scalers) {
        return new WorkloadRow(
                id.kind(),
                id.key().namespace(),
                id.key().name(),
                load.pods,
                load.ready,
                measured(load.cpuUsed),
                load.cpuRequested,
                measured(load.memoryUsed),
                load.memoryRequested,
                scalers);
    }

    private static List<Group> groups(List<Decision> answers) {
        Map<String, List<NodeRow>> nodes = latestOf(answers, "Node", "group").values().stream()
                .collect(Collectors.groupingBy(
                        decision -> decision.facts().getOrDefault("group", ""),
                        Collectors.mapping(Overview::nodeRow, Collectors.toList())));
        return latestOf(answers, "NodeGroup", "target").entrySet().stream()
                .map(group -> new Group(
                        group.getKey(),
                        group.getValue().facts(),
                        group.getValue().message(),
                        nodes.getOrDefault(group.getKey(), List.of())))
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
                        (one, other) -> one.time().isAfter(other.time()) ? one : other,
                        TreeMap::new));
    }

    private static NodeRow nodeRow(Decision decision) {
        Instant next = decision.nextChange();
        return new NodeRow(
                decision.subject().key().name(),
                decision.facts().getOrDefault("gate", ""),
                decision.reason().code(),
                decision.message(),
                next == null ? null : next.toString());
    }

    private static @Nullable Double measured(double value) {
        return Double.isNaN(value) ? null : value;
    }
}
