package dev.trimtab.scaler.predictive.source.prometheus;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Selector;
import dev.trimtab.platform.prometheus.PromQl;
import dev.trimtab.platform.prometheus.QueryFailure;
import dev.trimtab.scaler.predictive.source.Subject;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The PromQL for a workload's total of one metric. */
final class PrometheusQuery {
    private static final String NAMESPACE = "namespace";

    /** A generated name keeps this much of its prefix, and adds five characters. */
    private static final int LONGEST_PREFIX = 58;

    private static final int LONGEST_HASH = 10;

    private PrometheusQuery() {}

    static String of(Subject subject) {
        return switch (subject.metric().type()) {
            case CPU -> eachOnce("rate(container_cpu_usage_seconds_total" + containers(subject) + "[5m])");
            case MEMORY -> eachOnce("container_memory_working_set_bytes" + containers(subject));
            case EXTERNAL -> external(subject);
        };
    }

    /** A container has several series where its kubelet is scraped twice, and for a while after it has restarted. */
    private static String eachOnce(String series) {
        return "sum(max by (pod, container) (" + series + "))";
    }

    /** Without the series for a pod as a whole, which would count everything twice. */
    private static String containers(Subject subject) {
        return "{" + PromQl.equal(NAMESPACE, subject.namespace()) + ",pod=~"
                + PromQl.quote(podNames(subject.workload())) + ",container!=\"\",container!=\"POD\"}";
    }

    /** Past pods are known by their names alone. Those of {@code web} must not include those of {@code web-api}. */
    private static String podNames(Ref target) {
        String prefix = target.key().name() + "-";
        if (target.kind().equals("StatefulSet")) {
            return PromQl.literal(prefix) + "[0-9]+";
        }
        boolean direct = target.kind().equals("ReplicaSet") || target.kind().equals("ReplicationController");
        String kept = PromQl.literal(prefix.substring(0, Math.min(prefix.length(), LONGEST_PREFIX)));
        if (direct || prefix.length() >= LONGEST_PREFIX) {
            return kept + "[a-z0-9]{5}";
        }
        return kept + (prefix.length() + LONGEST_HASH < LONGEST_PREFIX ? "[0-9a-f]{5,10}-" : "[0-9a-f]+-?")
                + "[a-z0-9]{5}";
    }

    private static String external(Subject subject) {
        try {
            return Stream.concat(
                            Stream.of(PromQl.equal(NAMESPACE, subject.namespace())),
                            subject.requirementsBeside(NAMESPACE).stream().map(PrometheusQuery::matcher))
                    .collect(Collectors.joining(
                            ",",
                            "sum(" + PromQl.metric(underscored(subject.metric().name())) + "{",
                            "})"));
        } catch (BadInput e) {
            throw new QueryFailure(String.valueOf(e.getMessage()));
        }
    }

    private static String matcher(Selector.Requirement requirement) {
        String label = PromQl.label(underscored(requirement.key()));
        List<String> values = requirement.values();
        String anyOf = PromQl.quote(values.stream().map(PromQl::literal).collect(Collectors.joining("|")));
        return switch (requirement.operator()) {
            case IN -> values.size() == 1 ? PromQl.equal(label, values.getFirst()) : label + "=~" + anyOf;
            case NOT_IN -> label + "!~" + anyOf;
            case EXISTS -> label + "!=\"\"";
            case DOES_NOT_EXIST -> label + "=\"\"";
            case GT, LT -> throw new BadInput("a label selector cannot compare numbers");
        };
    }

    /** As exporters spell names that have dots, dashes or slashes elsewhere. */
    private static String underscored(String name) {
        return name.replaceAll("[./-]", "_");
    }
}
