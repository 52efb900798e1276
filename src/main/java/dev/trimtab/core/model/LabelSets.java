package dev.trimtab.core.model;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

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
        Set<Labelled> fewest = null;
        for (Selector.Requirement requirement : selector.requirements()) {
            if (requirement.operator() == Selector.Operator.IN) {
                Set<Labelled> sets = having(namespace, requirement);
                fewest = fewest == null || sets.size() < fewest.size() ? sets : fewest;
            }
        }
        return Optional.ofNullable(fewest).map(HashSet::new);
    }

    /** For one value it is a view, so that a common label costs no copy. */
    private Set<Labelled> having(String namespace, Selector.Requirement in) {
        if (in.values().size() == 1) {
            return byLabel.get(new Label(namespace, in.key(), in.values().getFirst()));
        }
        Set<Labelled> sets = new HashSet<>();
        in.values().forEach(value -> sets.addAll(byLabel.get(new Label(namespace, in.key(), value))));
        return sets;
    }
}
