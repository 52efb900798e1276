package dev.trimtab.scaler.predictive.source.datadog;

import com.google.common.base.CaseFormat;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Selector;
import dev.trimtab.platform.prometheus.QueryFailure;
import dev.trimtab.scaler.predictive.publishing.ForecastMetric;
import dev.trimtab.scaler.predictive.source.Subject;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Datadog's query for a workload's total. Its syntax has no escapes, so what could end a name or a tag is refused. */
public final class DatadogQuery {
    private static final String NAMESPACE = "kube_namespace";
    private static final Pattern METRIC = Pattern.compile("[A-Za-z][\\w.-]*");
    private static final Pattern TAG_PART = Pattern.compile("\\w[\\w./-]*");

    private DatadogQuery() {}

    /** The tags that the Agent gives a workload's containers. */
    public static Map<String, String> tagsOf(Ref workload, String clusterUid) {
        return Map.of(
                "kube_system_uid",
                clusterUid,
                NAMESPACE,
                workload.key().namespace(),
                "kube_" + CaseFormat.UPPER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, workload.kind()),
                workload.key().name());
    }

    static String of(Subject subject, String clusterUid, Duration step) {
        Selector selector = subject.metric().type() == ForecastMetric.Type.EXTERNAL
                ? new Selector(subject.requirementsBeside(NAMESPACE))
                        .and(Selector.matching(Map.of(NAMESPACE, subject.namespace())))
                : Selector.matching(tagsOf(subject.workload(), clusterUid));
        // The two notations cannot be mixed, and only the wordy one has sets.
        boolean plain = selector.requirements().stream().allMatch(DatadogQuery::isEquality);
        String scope = selector.requirements().stream()
                .map(DatadogQuery::filter)
                .collect(Collectors.joining(plain ? "," : " AND "));
        return "sum:" + checked(METRIC, subject.metric().baseName()) + "{" + scope + "}.rollup(avg," + step.toSeconds()
                + ")";
    }

    /** Whether the requirement is one plain tag, {@code key:value}. */
    public static boolean isEquality(Selector.Requirement requirement) {
        return requirement.operator() == Selector.Operator.IN
                && requirement.values().size() == 1;
    }

    private static String filter(Selector.Requirement requirement) {
        String key = checked(TAG_PART, requirement.key());
        String values = requirement.values().stream()
                .map(value -> checked(TAG_PART, value))
                .collect(Collectors.joining(","));
        return switch (requirement.operator()) {
            case IN -> isEquality(requirement) ? key + ":" + values : key + " IN (" + values + ")";
            case NOT_IN -> key + " NOT IN (" + values + ")";
            case EXISTS -> key + ":*";
            case DOES_NOT_EXIST -> "NOT " + key + ":*";
            case GT, LT -> throw new QueryFailure("a label selector cannot compare numbers");
        };
    }

    private static String checked(Pattern syntax, String text) {
        if (!syntax.matcher(text).matches()) {
            throw new QueryFailure("'" + text + "' cannot stand in a Datadog query");
        }
        return text;
    }
}
