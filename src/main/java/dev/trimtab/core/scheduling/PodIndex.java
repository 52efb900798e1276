package dev.trimtab.core.scheduling;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Selector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Joins pods to the queries that match them by way of their labels, so that neither side is scanned for the other. */
final class PodIndex {
    private record Labelled(String namespace, Map<String, String> labels) {}

    private record Scoped(String key, Topology.@Nullable Scope scope) {}

    /** The cohorts and the selections under each value of one label. */
    private record ByValue(ListMultimap<String, LabelGroup> groups, ListMultimap<String, MatchedPods> selections) {}

    private final List<NodeInfo> nodes;
    private final Function<String, Map<String, String>> namespaceLabels;
    private final Map<Labelled, LabelGroup> groups = new HashMap<>();
    private final Map<PodQuery, MatchedPods> selections = new HashMap<>();
    private final Map<String, ByValue> byLabel = new HashMap<>();
    private final List<MatchedPods> unanchored = new ArrayList<>();
    private final Map<Scoped, Topology> topologies = new HashMap<>();
    private boolean allListed;

    PodIndex(List<NodeInfo> nodes, Function<String, Map<String, String>> namespaceLabels) {
        this.nodes = nodes;
        this.namespaceLabels = namespaceLabels;
    }

    LabelGroup group(Pod pod) {
        return groups.computeIfAbsent(new Labelled(pod.key().namespace(), pod.labels()), this::newCohort);
    }

    MatchedPods select(PodQuery query) {
        return selections.computeIfAbsent(query, this::newSelection);
    }

    Topology topology(String key) {
        return topology(key, null);
    }

    Topology topology(String key, Topology.@Nullable Scope scope) {
        return topologies.computeIfAbsent(new Scoped(key, scope), _ -> {
            Topology topology = new Topology(key, scope);
            nodes.stream().filter(NodeInfo::present).forEach(topology::add);

            return topology;
        });
    }

    void add(NodeInfo node) {
        topologies.values().forEach(topology -> topology.add(node));
    }

    void remove(NodeInfo node) {
        topologies.values().forEach(topology -> topology.remove(node));
    }

    void count(PlacedPod placed, int change) {
        List<MatchedPods> selecting = placed.profile().group().selections();
        for (int i = 0; i < selecting.size(); i++) {
            selecting.get(i).count(placed, change);
        }
        List<AntiAffinity.Term> shuns = placed.profile().demand().shuns();
        for (int i = 0; i < shuns.size(); i++) {
            shuns.get(i).holders().count(placed, change);
        }
    }

    private void listAllPods() {
        if (!allListed) {
            nodes.forEach(NodeInfo::listSummed);
            allListed = true;
        }
    }

    private LabelGroup newCohort(Labelled labelled) {
        LabelGroup group = new LabelGroup(labelled.namespace(), labelled.labels());
        unanchored.forEach(selection -> join(selection, group));
        byLabel.forEach((key, byValue) -> {
            String value = group.labels().get(key);
            if (value != null) {
                byValue.groups().put(value, group);
                byValue.selections().get(value).forEach(selection -> join(selection, group));
            }
        });
        return group;
    }

    private MatchedPods newSelection(PodQuery query) {
        MatchedPods selection = new MatchedPods(query, this::listAllPods);
        Optional<Selector.Requirement> anchor = query.anchors().stream().min(Comparator.comparingInt(this::breadth));
        if (anchor.isEmpty()) {
            unanchored.add(selection);
            groups.values().forEach(group -> join(selection, group));
            return selection;
        }
        ByValue byValue = byValue(anchor.get().key());
        for (String value : Set.copyOf(anchor.get().values())) {
            byValue.selections().put(value, selection);
            byValue.groups().get(value).forEach(group -> join(selection, group));
        }
        return selection;
    }

    private int breadth(Selector.Requirement anchor) {
        ByValue byValue = byValue(anchor.key());
        return anchor.values().stream()
                .mapToInt(value -> byValue.groups().get(value).size())
                .sum();
    }

    /** A label is indexed from the first time that a query names it. */
    private ByValue byValue(String key) {
        return byLabel.computeIfAbsent(key, _ -> {
            ByValue byValue = new ByValue(ArrayListMultimap.create(), ArrayListMultimap.create());
            for (LabelGroup group : groups.values()) {
                String value = group.labels().get(key);
                if (value != null) {
                    byValue.groups().put(value, group);
                }
            }
            return byValue;
        });
    }

    private void join(MatchedPods selection, LabelGroup group) {
        if (selection.query().matches(group, namespaceLabels)) {
            selection.include(group);
        }
    }
}
