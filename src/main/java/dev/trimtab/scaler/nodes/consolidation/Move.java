package dev.trimtab.scaler.nodes.consolidation;

import com.google.common.primitives.Doubles;
import dev.trimtab.core.cost.Price;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Nodes to remove, and the nodes that take their place.
 *
 * @param removed by name, in the order of their drains
 * @param added how many of each group
 * @param saving for an hour
 * @param estimated whether one of the prices is an estimate
 */
public record Move(
        List<String> removed, SortedMap<String, Integer> added, double saving, boolean estimated, int evictions) {
    private static final int NODES_NAMED = 5;

    /** Reads what {@link #notes} wrote. A note that has been garbled is left out. */
    static Move of(List<String> notes) {
        Function<String, List<String>> values = name -> notes.stream()
                .filter(note -> note.startsWith(name + " "))
                .map(note -> note.substring(name.length() + 1))
                .toList();
        ToDoubleFunction<String> number = name -> values.apply(name).stream()
                .flatMap(text -> Stream.ofNullable(Doubles.tryParse(text)))
                .filter(Double::isFinite)
                .findFirst()
                .orElse(0.0);
        return new Move(
                values.apply("remove"),
                values.apply("add").stream()
                        .collect(Collectors.toMap(group -> group, _ -> 1, Integer::sum, TreeMap::new)),
                number.applyAsDouble("saving"),
                notes.contains("estimated"),
                (int) number.applyAsDouble("evictions"));
    }

    /** The form in which the next leader finds it. */
    List<String> notes() {
        List<String> notes = new ArrayList<>(List.of("saving " + saving, "evictions " + evictions));
        removed.forEach(node -> notes.add("remove " + node));
        added.forEach((group, count) -> notes.addAll(Collections.nCopies(count, "add " + group)));
        notes.addAll(estimated ? List.of("estimated") : List.of());
        return notes;
    }

    /** Such as {@code node a gives way to 2 of group b}. */
    String describe() {
        String names = removed.stream().limit(NODES_NAMED).collect(Collectors.joining(", "))
                + (removed.size() > NODES_NAMED ? " and " + (removed.size() - NODES_NAMED) + " more" : "");
        boolean one = removed.size() == 1;
        return (one ? "node " : "nodes ")
                + names
                + (added.isEmpty()
                        ? (one ? " goes, and its" : " go, and their") + " pods fit on the others"
                        : (one ? " gives" : " give") + " way to "
                                + added.entrySet().stream()
                                        .map(group -> group.getValue() + " of group " + group.getKey())
                                        .collect(Collectors.joining(" and ")));
    }

    String describeSaving() {
        return (estimated ? "an estimated " : "") + Price.format(saving) + " an hour";
    }
}
