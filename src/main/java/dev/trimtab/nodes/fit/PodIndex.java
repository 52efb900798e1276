package dev.trimtab.nodes.fit;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.trimtab.model.Pod;
import dev.trimtab.model.Selector;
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
    private record ByValue(ListMultimap<String, Cohort> cohorts, ListMultimap<String, Selection> selections) {}

    private final List<NodeInfo> nodes;
    private final Function<String, Map<String, String>> namespaceLabels;
    private final Map<Labelled, Cohort> cohorts = new HashMap<>();
    private final Map<PodQuery, Selection> selections = new HashMap<>();
    private final Map<String, ByValue> byLabel = new HashMap<>();
    private final List<Selection> unanchored = new ArrayList<>();
    private final Map<Scoped, Topology> topologies = new HashMap<>();

    PodIndex(List<NodeInfo> nodes, Function<String, Map<String, String>> namespaceLabels) {
        this.nodes = nodes;
        this.namespaceLabels = namespaceLabels;
    }

    Cohort cohort(Pod pod) {
        return cohorts.computeIfAbsent(new Labelled(pod.key().namespace(), pod.labels()), this::newCohort);
    }

    Selection select(PodQuery query) {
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

    void count(Tenant tenant, int change) {
        List<Selection> selecting = tenant.profile().cohort().selections();
        for (int i = 0; i < selecting.size(); i++) {
            selecting.get(i).count(tenant, change);
        }
        List<AntiAffinity.Term> shuns = tenant.profile().demand().shuns();
        for (int i = 0; i < shuns.size(); i++) {
            shuns.get(i).holders().count(tenant, change);
        }
    }

    private Cohort newCohort(Labelled labelled) {
        Cohort cohort = new Cohort(labelled.namespace(), labelled.labels());
        unanchored.forEach(selection -> join(selection, cohort));
        byLabel.forEach((key, byValue) -> {
            String value = cohort.labels().get(key);
            if (value != null) {
                byValue.cohorts().put(value, cohort);
                byValue.selections().get(value).forEach(selection -> join(selection, cohort));
            }
        });
        return cohort;
    }

    private Selection newSelection(PodQuery query) {
        Selection selection = new Selection(query);
        Optional<Selector.Requirement> anchor = query.anchors().stream().min(Comparator.comparingInt(this::breadth));
        if (anchor.isEmpty()) {
            unanchored.add(selection);
            cohorts.values().forEach(cohort -> join(selection, cohort));
            return selection;
        }
        ByValue byValue = byValue(anchor.get().key());
        for (String value : Set.copyOf(anchor.get().values())) {
            byValue.selections().put(value, selection);
            byValue.cohorts().get(value).forEach(cohort -> join(selection, cohort));
        }
        return selection;
    }

    private int breadth(Selector.Requirement anchor) {
        ByValue byValue = byValue(anchor.key());
        return anchor.values().stream()
                .mapToInt(value -> byValue.cohorts().get(value).size())
                .sum();
    }

    /** A label is indexed from the first time that a query names it. */
    private ByValue byValue(String key) {
        return byLabel.computeIfAbsent(key, _ -> {
            ByValue byValue = new ByValue(ArrayListMultimap.create(), ArrayListMultimap.create());
            for (Cohort cohort : cohorts.values()) {
                String value = cohort.labels().get(key);
                if (value != null) {
                    byValue.cohorts().put(value, cohort);
                }
            }
            return byValue;
        });
    }

    private void join(Selection selection, Cohort cohort) {
        if (selection.query().matches(cohort, namespaceLabels)) {
            selection.include(cohort);
        }
    }
}
