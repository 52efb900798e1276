package dev.trimtab.scaler.nodes.scaleup;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Why each group cannot serve one class of pods. */
record GroupRejections(Map<String, String> causeByGroup) {
    private static final int GROUPS_NAMED = 5;

    /** A group that would not suit the pods anyway says so, since raising its maximum would not help. */
    static Map<PodClass, GroupRejections> of(
            List<PodClass> classes,
            List<GroupAvailability> groups,
            List<GroupCandidate> candidates,
            PodAssignments assignments) {
        Map<PodClass, GroupRejections> refusals = new LinkedHashMap<>();
        for (PodClass pods : classes) {
            Map<String, String> causes = new TreeMap<>();
            groups.forEach(state -> causes.put(
                    state.group().id(),
                    Objects.requireNonNullElse(
                            state.group().problem(), "no node or template shows what a new node would be")));
            refusals.put(pods, new GroupRejections(causes));
        }
        for (GroupCandidate candidate : classes.isEmpty() ? List.<GroupCandidate>of() : candidates) {
            String limit = Objects.requireNonNullElse(assignments.headroom().refusal(candidate), "not chosen");
            candidate.probe(assignments.snapshot(), node -> {
                refusals.forEach((pods, refusal) -> refusal.causeByGroup.put(
                        candidate.id(), Objects.toString(pods.fit().on(node), limit)));
                return node;
            });
        }
        return refusals;
    }

    /** As upstream counts them, with the groups named: {@code 2 Insufficient cpu (a, b), 1 max node group size reached (c)}. */
    String summary() {
        Map<String, List<String>> groupsByCause = new LinkedHashMap<>();
        causeByGroup.forEach((group, cause) ->
                groupsByCause.computeIfAbsent(cause, _ -> new ArrayList<>()).add(group));
        return groupsByCause.isEmpty()
                ? "there is no node group"
                : groupsByCause.entrySet().stream()
                        .map(cause ->
                                cause.getValue().size() + " " + cause.getKey() + " (" + named(cause.getValue()) + ")")
                        .collect(Collectors.joining(", "));
    }

    private static String named(List<String> groups) {
        return groups.size() > GROUPS_NAMED
                ? String.join(", ", groups.subList(0, GROUPS_NAMED)) + ", ..."
                : String.join(", ", groups);
    }
}
