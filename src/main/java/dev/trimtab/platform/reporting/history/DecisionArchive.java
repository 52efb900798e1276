package dev.trimtab.platform.reporting.history;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Full blocks, in a fixed number of shelves of a fixed size. Each shelf is one ConfigMap. Not thread-safe. */
final class DecisionArchive {
    static final int SHELVES = 8;
    static final int SHELF_BYTES = 512 << 10;
    static final Duration KEPT = Duration.ofDays(8);

    private final List<List<DecisionBlock>> shelves =
            Stream.<List<DecisionBlock>>generate(ArrayList::new).limit(SHELVES).toList();
    private final Set<Integer> changed = new TreeSet<>();

    void restore(int shelf, List<DecisionBlock> blocks) {
        shelves.get(shelf).addAll(0, blocks);
        while (size(shelves.get(shelf)) > SHELF_BYTES) {
            shelves.get(shelf).removeLast();
        }
    }

    void add(DecisionBlock block, Instant now) {
        remove(old -> old.last.plus(KEPT).isBefore(now));
        OptionalInt shelf = withRoomFor(block);
        while (shelf.isEmpty()) {
            remove(leastMissed()::equals);
            shelf = withRoomFor(block);
        }
        shelves.get(shelf.getAsInt()).add(block);
        changed.add(shelf.getAsInt());
    }

    List<DecisionBlock> all() {
        return shelves.stream().flatMap(List::stream).toList();
    }

    /** The shelves that have changed since the last call. */
    Map<Integer, List<DecisionBlock>> takeChanged() {
        Map<Integer, List<DecisionBlock>> taken = new TreeMap<>();
        changed.forEach(shelf -> taken.put(shelf, List.copyOf(shelves.get(shelf))));
        changed.clear();
        return taken;
    }

    void unsaved(int shelf) {
        changed.add(shelf);
    }

    /** One that is to be written anyway comes first. */
    private OptionalInt withRoomFor(DecisionBlock block) {
        return IntStream.concat(changed.stream().mapToInt(Integer::intValue), IntStream.range(0, SHELVES))
                .filter(shelf -> size(shelves.get(shelf)) + block.size() <= SHELF_BYTES)
                .findFirst();
    }

    /** Of the namespace that takes the most room, the oldest routine block, or else its oldest. */
    private DecisionBlock leastMissed() {
        Map<String, List<DecisionBlock>> byNamespace =
                all().stream().collect(Collectors.groupingBy(block -> block.lane.namespace()));
        return Collections.min(
                Collections.max(byNamespace.values(), Comparator.comparingInt(DecisionArchive::size)),
                Comparator.comparing((DecisionBlock block) -> block.lane.notable())
                        .thenComparing(block -> block.last));
    }

    private void remove(Predicate<DecisionBlock> which) {
        IntStream.range(0, SHELVES)
                .filter(shelf -> shelves.get(shelf).removeIf(which))
                .forEach(changed::add);
    }

    private static int size(List<DecisionBlock> blocks) {
        return blocks.stream().mapToInt(DecisionBlock::size).sum();
    }
}
