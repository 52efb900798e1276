package dev.trimtab.platform.cluster.decode;

import static dev.trimtab.platform.cluster.decode.Fields.resources;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.LimitRange;
import dev.trimtab.core.model.Namespace;
import dev.trimtab.core.model.PodDisruptionBudget;
import dev.trimtab.core.model.Quota;
import dev.trimtab.core.model.Selector;
import java.util.List;

/** Reads a namespace and the objects that constrain its pods. */
public final class NamespaceRules {
    private NamespaceRules() {}

    public static Namespace namespace(JsonNode namespace) {
        return new Namespace(Fields.key(namespace).name(), Fields.uid(namespace), Fields.labels(namespace));
    }

    public static PodDisruptionBudget budget(JsonNode budget) {
        JsonNode status = budget.path("status");
        boolean current = status.path("observedGeneration").asLong()
                >= budget.at("/metadata/generation").asLong();
        int desired = status.path("desiredHealthy").asInt();
        return new PodDisruptionBudget(
                Fields.key(budget),
                Fields.selector(budget.at("/spec/selector")),
                current ? status.path("disruptionsAllowed").asInt() : 0,
                desired,
                budget.at("/spec/unhealthyPodEvictionPolicy").asText().equals("AlwaysAllow")
                        || (desired > 0 && status.path("currentHealthy").asInt() >= desired));
    }

    public static LimitRange limitRange(JsonNode range) {
        return new LimitRange(
                Fields.key(range),
                Fields.list(
                        range.path("spec").path("limits"),
                        item -> new LimitRange.Item(
                                Fields.text(item.path("type")),
                                resources(item.path("min")),
                                resources(item.path("max")),
                                resources(item.path("default")),
                                resources(item.path("defaultRequest")),
                                resources(item.path("maxLimitRequestRatio")))));
    }

    public static Quota quota(JsonNode quota) {
        JsonNode spec = quota.path("spec");
        Selector scopes = new Selector(Fields.list(
                spec.path("scopes"),
                scope -> new Selector.Requirement(Fields.text(scope), Selector.Operator.EXISTS, List.of())));
        return new Quota(
                Fields.key(quota),
                resources(spec.path("hard")),
                resources(quota.path("status").path("used")),
                scopes.and(Fields.expressions(spec.path("scopeSelector").path("matchExpressions"), "scopeName")));
    }
}
