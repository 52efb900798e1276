package dev.trimtab.nodes.up;

import dev.trimtab.decision.Decision;
import dev.trimtab.decision.Scaler;
import dev.trimtab.model.BadInput;
import dev.trimtab.model.Ref;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The content of the priority expander's ConfigMap. A bad one ranks all groups alike, and says why. */
public final class Priorities {
    public static final String CONFIG_MAP = "cluster-autoscaler-priority-expander";
    public static final Priorities ABSENT = invalid(Decision.wholeScaler(Scaler.NODES), "it does not exist");

    private static final int MOST_PATTERNS = 1_000;

    private record Entry(int priority, BoundedPattern pattern) {}

    /** Each matched group's priority, and the verdict on the ConfigMap. */
    record Ranking(Map<String, Integer> byGroup, ScaleUpReason reason, String message) {
        long of(String group) {
            Integer priority = byGroup.get(group);
            return priority == null ? Integer.MIN_VALUE - 1L : priority;
        }
    }

    private record Ranked(List<String> groups, Ranking ranking) {}

    private final Ref source;
    private final List<Entry> highestFirst;
    private final @Nullable String problem;
    private @Nullable Ranked latest;

    private Priorities(Ref source, List<Entry> highestFirst, @Nullable String problem) {
        this.source = source;
        this.highestFirst = highestFirst;
        this.problem = problem;
    }

    public static Priorities of(Ref source, Map<Integer, List<String>> patternsByPriority) {
        if (patternsByPriority.values().stream().mapToInt(List::size).sum() > MOST_PATTERNS) {
            return invalid(source, "it has more than " + MOST_PATTERNS + " patterns");
        }
        List<Entry> entries = new ArrayList<>();
        for (var priority : new TreeMap<>(patternsByPriority).reversed().entrySet()) {
            try {
                priority.getValue()
                        .forEach(regex -> entries.add(new Entry(priority.getKey(), new BoundedPattern(regex))));
            } catch (BadInput e) {
                return invalid(source, "priority " + priority.getKey() + ": " + e.getMessage());
            }
        }
        return new Priorities(source, entries, null);
    }

    public static Priorities invalid(Ref source, String problem) {
        return new Priorities(source, List.of(), problem);
    }

    /** Patterns run again only when the groups change. */
    Ranking rank(List<String> groups) {
        if (problem != null) {
            return unusable(problem);
        }
        Ranked ranked = latest;
        if (ranked == null || !ranked.groups().equals(groups)) {
            ranked = new Ranked(groups, match(groups));
            latest = ranked;
        }
        return ranked.ranking();
    }

    Decision verdict(Ranking ranking, Instant now) {
        Decision decision = Decision.hold(now, Scaler.NODES, source, ranking.reason(), ranking.message())
                .onTopic("priorities");
        return ranking.reason() == ScaleUpReason.PRIORITY_CONFIG_MAP_VALID ? decision : decision.asWarning();
    }

    private Ranking match(List<String> groups) {
        Map<String, Integer> byGroup = new HashMap<>();
        try {
            for (String group : groups) {
                highestFirst.stream()
                        .filter(entry -> entry.pattern().foundIn(group))
                        .findFirst()
                        .ifPresent(entry -> byGroup.put(group, entry.priority()));
            }
        } catch (BadInput e) {
            return unusable(Objects.toString(e.getMessage()));
        }
        List<String> unmatched =
                groups.stream().filter(group -> !byGroup.containsKey(group)).toList();
        if (unmatched.isEmpty()) {
            return new Ranking(byGroup, ScaleUpReason.PRIORITY_CONFIG_MAP_VALID, "Every node group has a priority");
        }
        return byGroup.isEmpty()
                ? new Ranking(
                        byGroup,
                        ScaleUpReason.PRIORITY_CONFIG_MAP_NO_GROUP_MATCHED,
                        "No pattern matches any node group, so all rank alike")
                : new Ranking(
                        byGroup,
                        ScaleUpReason.PRIORITY_CONFIG_MAP_NOT_MATCHED_GROUP,
                        "These node groups match no pattern, and grow only for pods that no other can serve: "
                                + String.join(", ", unmatched));
    }

    private static Ranking unusable(String problem) {
        return new Ranking(
                Map.of(),
                ScaleUpReason.PRIORITY_CONFIG_MAP_INVALID,
                "All node groups rank alike, because ConfigMap " + CONFIG_MAP + " cannot be used: " + problem);
    }
}
