package dev.trimtab.scaler.nodes.scaleup;

import com.google.common.math.LongMath;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Ref;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The content of the priority expander's ConfigMap. A bad one ranks all groups alike, and says why. */
public final class Priorities {
    public static final String CONFIG_MAP = "cluster-autoscaler-priority-expander";
    public static final Priorities ABSENT = invalid(Decision.wholeScaler(Scaler.NODES), "it does not exist");

    private static final int MOST_PATTERNS = 1_000;

    private static final int LONGEST_PATTERN = 512;

    /** RE2 writes repeats out, so their counts decide its memory. Go has this limit too. */
    private static final int MOST_REPEATS = 1_000;

    private static final int MOST_INSTRUCTIONS = 1_000_000;
    private static final Pattern REPEAT = Pattern.compile("(\\)?)\\{(?:\\d+,)?(\\d{1,9}),?}");

    private record Entry(int priority, Pattern pattern) {}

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
        int instructions = 0;
        for (var priority : new TreeMap<>(patternsByPriority).reversed().entrySet()) {
            try {
                for (String regex : priority.getValue()) {
                    Pattern pattern = compile(regex);
                    instructions += pattern.programSize();
                    if (instructions > MOST_INSTRUCTIONS) {
                        return invalid(source, "its patterns have too many repeats in all");
                    }
                    entries.add(new Entry(priority.getKey(), pattern));
                }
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
        for (String group : groups) {
            highestFirst.stream()
                    .filter(entry -> entry.pattern().matcher(group).find())
                    .findFirst()
                    .ifPresent(entry -> byGroup.put(group, entry.priority()));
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

    private static Pattern compile(String regex) {
        if (regex.length() > LONGEST_PATTERN) {
            throw new BadInput("a pattern is longer than " + LONGEST_PATTERN + " characters");
        }
        long ofGroups = 1;
        long ofOneCharacter = 1;
        for (Matcher repeat = REPEAT.matcher(regex); repeat.find(); ) {
            long count = Math.max(1, Long.parseLong(repeat.group(2)));
            ofGroups = LongMath.saturatedMultiply(ofGroups, repeat.group(1).isEmpty() ? 1 : count);
            ofOneCharacter = Math.max(ofOneCharacter, repeat.group(1).isEmpty() ? count : 1);
        }
        if (LongMath.saturatedMultiply(ofGroups, ofOneCharacter) > MOST_REPEATS) {
            throw new BadInput("'" + regex + "' repeats something more than " + MOST_REPEATS + " times");
        }
        try {
            return Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw new BadInput("'" + regex + "' is not a regular expression: " + e.getDescription(), e);
        }
    }

    private static Ranking unusable(String problem) {
        return new Ranking(
                Map.of(),
                ScaleUpReason.PRIORITY_CONFIG_MAP_INVALID,
                "All node groups rank alike, because ConfigMap " + CONFIG_MAP + " cannot be used: " + problem);
    }
}
