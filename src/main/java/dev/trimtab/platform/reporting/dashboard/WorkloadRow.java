package dev.trimtab.platform.reporting.dashboard;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.trimtab.core.attention.Problem;
import dev.trimtab.core.coordination.ReplicaTargets;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One line of the list of workloads.
 *
 * @param wanted its replicas, or its pods where it has no such field
 * @param problems their titles
 */
@RegisterForReflection
record WorkloadRow(
        String kind,
        String namespace,
        String name,
        int ready,
        int wanted,
        @Nullable Double cpuUsed,
        double cpuRequested,
        @Nullable Double memoryUsed,
        double memoryRequested,
        Set<String> scalers,
        List<String> problems) {

    /** Every topmost workload, with pods or without. Those with a problem come first. */
    static List<WorkloadRow> all(
            ClusterView view,
            List<Decision> answers,
            List<Problem> problems,
            Loads loads,
            ReplicaTargets replicaTargets) {
        Map<Ref.Id, Set<String>> scalers = new HashMap<>();
        answers.stream()
                .filter(decision -> decision.scaler() != Scaler.NODES)
                .forEach(decision -> Stream.concat(Stream.of(decision.subject()), decision.related().stream())
                        .forEach(ref -> scalers.computeIfAbsent(ref.id(), _ -> new TreeSet<>())
                                .add(decision.scaler().label())));
        ListMultimap<Ref.Id, String> titles = ArrayListMultimap.create();
        problems.forEach(problem -> Optional.ofNullable(problem.workload())
                .ifPresent(id -> titles.put(id, problem.kind().title())));
        Map<Ref.Id, Loads.Load> latest = loads.latest();
        return Stream.concat(
                        Arrays.stream(WorkloadKind.values())
                                .flatMap(kind -> view.workloads(kind).all().stream())
                                .filter(workload -> workload.owner() == null)
                                .map(workload -> workload.ref().id()),
                        latest.keySet().stream())
                .distinct()
                .map(id -> {
                    Set<String> by = new TreeSet<>(scalers.getOrDefault(id, Set.of()));
                    replicaTargets
                            .of(id)
                            .filter(_ -> !by.contains(Scaler.HORIZONTAL.label()))
                            .ifPresent(_ -> by.add("HPA"));
                    return of(
                            id,
                            view,
                            latest.getOrDefault(id, new Loads.Load()),
                            by,
                            titles.get(id).stream().distinct().toList());
                })
                .sorted(Comparator.comparing((WorkloadRow row) -> row.problems().isEmpty())
                        .thenComparing(row -> row.scalers().isEmpty())
                        .thenComparing(WorkloadRow::namespace)
                        .thenComparing(WorkloadRow::name)
                        .thenComparing(WorkloadRow::kind))
                .toList();
    }

    static WorkloadRow of(Ref.Id id, ClusterView view, Loads.Load load, Set<String> scalers, List<String> problems) {
        Optional<Workload> counted =
                view.workload(id).filter(_ -> !Set.of("Job", "CronJob").contains(id.kind()));
        return new WorkloadRow(
                id.kind(),
                id.key().namespace(),
                id.key().name(),
                counted.map(Workload::readyReplicas).orElse(load.ready),
                counted.map(Workload::replicas).orElse(load.pods),
                Double.isNaN(load.cpuUsed) ? null : load.cpuUsed,
                load.cpuRequested,
                Double.isNaN(load.memoryUsed) ? null : load.memoryUsed,
                load.memoryRequested,
                scalers,
                problems);
    }
}
