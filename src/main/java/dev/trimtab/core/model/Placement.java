package dev.trimtab.core.model;

import com.google.common.primitives.Longs;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pod's hard rules about where it runs. Preferences are left out.
 *
 * @param nodeAffinity the required terms, of which one must match; null where there are none
 * @param spread the {@code DoNotSchedule} constraints
 */
public record Placement(
        Map<String, String> nodeSelector,
        @Nullable List<NodeTerm> nodeAffinity,
        List<Toleration> tolerations,
        List<PodTerm> affinity,
        List<PodTerm> antiAffinity,
        List<Spread> spread) {

    public static final Placement ANYWHERE = new Placement(Map.of(), null, List.of(), List.of(), List.of(), List.of());

    /** Whether {@code nodeSelector} and node affinity admit a node. */
    public boolean selects(String nodeName, Map<String, String> nodeLabels) {
        return nodeLabels.entrySet().containsAll(nodeSelector.entrySet())
                && (nodeAffinity == null || nodeAffinity.stream().anyMatch(term -> term.matches(nodeName, nodeLabels)));
    }

    /** Whether an anti-affinity keeps the pod out of a whole zone or the like, not only off a node. */
    public boolean shunsBeyondNode() {
        return antiAffinity.stream().anyMatch(term -> !term.topologyKey().equals("kubernetes.io/hostname"));
    }

    public boolean tolerates(Taint taint) {
        return tolerations.stream().anyMatch(toleration -> toleration.tolerates(taint));
    }

    /** Every taint but {@code PreferNoSchedule} needs a toleration. */
    public boolean keptOffBy(Taint taint) {
        return !taint.effect().equals(Taint.PREFER_NO_SCHEDULE) && !tolerates(taint);
    }

    /** One node selector term. An empty one matches nothing. */
    public record NodeTerm(Selector labels, Selector fields) {
        public boolean matches(String nodeName, Map<String, String> nodeLabels) {
            return !(labels.requirements().isEmpty() && fields.requirements().isEmpty())
                    && labels.matches(nodeLabels)
                    && fields.matches(Map.of("metadata.name", nodeName));
        }
    }

    public record Toleration(String key, String operator, String value, String effect) {
        public boolean tolerates(Taint taint) {
            return (effect.isEmpty() || effect.equals(taint.effect()))
                    && (key.isEmpty() || key.equals(taint.key()))
                    && switch (operator) {
                        case "Exists" -> true;
                        case "", "Equal" -> value.equals(taint.value());
                        case "Gt" -> less(value, taint.value());
                        case "Lt" -> less(taint.value(), value);
                        default -> false;
                    };
        }

        /** Only whole numbers in their plain spelling compare: no plus sign and no leading zero. */
        private static boolean less(String one, String other) {
            Long first = Longs.tryParse(one);
            Long second = Longs.tryParse(other);
            return first != null
                    && second != null
                    && first.toString().equals(one)
                    && second.toString().equals(other)
                    && first < second;
        }
    }

    /** One term of pod affinity or anti-affinity. With no namespaces and no selector for them, it means the pod's own. */
    public record PodTerm(
            Selector pods,
            List<String> namespaces,
            @Nullable Selector namespaceSelector,
            String topologyKey) {}

    public record Spread(
            int maxSkew,
            String topologyKey,
            Selector pods,
            List<String> matchLabelKeys,
            int minDomains,
            boolean honorNodeAffinity,
            boolean honorNodeTaints) {}
}
