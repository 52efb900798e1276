package dev.trimtab.core.model;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The distinct label sets of pods, by each of their labels. Replicas share a set, so this is far smaller than the pods. */
final class LabelSets {
    record Labelled(String namespace, Map<String, String> labels) {}

    private record Label(String namespace, String key, String value) {}

    private final SetMultimap<Label, Labelled> byLabel = HashMultimap.create(16, 1);

    synchronized void update(Labelled set, boolean present) {
        set.labels().forEach((key, value) -> {
            Label label = new Label(set.namespace(), key, value);
            if (present) {
                byLabel.put(label, set);
            } else {
                byLabel.remove(label, set);
            }
        });
    }

    /** Every set that the selector matches, and perhaps more. Empty if no requirement narrows the search. */
    synchronized Optional<Set<Labelled>> candidates(String namespace, Selector selector) {
        return selector.requirements().stream()
                .filter(requirement -> requirement.operator() == Selector.Operator.IN)
                .map(requirement -> requirement.values().stream()
                        .map(value -> byLabel.get(new Label(namespace, requirement.key(), value)))
                        .toList())
                .min(Comparator.comparingInt(
                        sets -> sets.stream().mapToInt(Set::size).sum()))
                .map(sets -> sets.stream().flatMap(Set::stream).collect(Collectors.toSet()));
    }
}
