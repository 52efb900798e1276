package dev.trimtab.core.scheduling;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;

/** Random situations for the rules that count pods in domains. */
final class TopologySituations {
    private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";

    private TopologySituations() {}

    static void affinity(Situation s) {
        populate(s, s.between(0, 3));
        addTerms(s, s.probe, "podAffinity");
    }

    static void antiAffinity(Situation s) {
        populate(s, s.between(1, 4));
        addTerms(s, s.probe, "podAntiAffinity");
    }

    static void existingAntiAffinity(Situation s) {
        populate(s, s.between(1, 3)).forEach(resident -> addTerms(s, resident, "podAntiAffinity"));
    }

    static void spread(Situation s) {
        populate(s, s.between(1, 6));
        boolean pooled = s.chance(40);
        for (ObjectNode node : s.nodes) {
            boolean other = !node.equals(s.target());
            s.merge(
                    node,
                    "{metadata: {labels: {pool: " + (other && s.chance(50) ? "spare" : "main") + "}}, spec: {taints: ["
                            + s.maybe(
                                    other ? 35 : 0,
                                    "{key: reserved, effect: " + s.oneOf("NoSchedule", "NoSchedule", "PreferNoSchedule")
                                            + "}")
                            + "]}}");
        }
        s.merge(
                s.probe,
                "{spec: {nodeSelector: {" + (pooled ? "pool: main" : "") + "}, tolerations: ["
                        + s.maybe(15, "{key: reserved, operator: Exists}") + "]}}");
        for (String key : s.chance(25) ? List.of("zone", "host") : List.of(s.oneOf("zone", "host"))) {
            boolean hard = s.chance(95);
            String selector = selector(s);
            s.merge(
                    s.probe,
                    "{spec: {topologySpreadConstraints: [{topologyKey: $.test/" + key + ", maxSkew: "
                            + (s.chance(80) ? 1 : 2) + ", "
                            + selector
                            + s.maybe(selector.isEmpty() ? 0 : 25, "matchLabelKeys: [rev], ")
                            + s.maybe(hard ? 25 : 0, "minDomains: " + s.between(2, 4) + ", ")
                            + s.maybe(50, "nodeAffinityPolicy: " + s.oneOf("Honor", "Ignore") + ", ")
                            + s.maybe(60, "nodeTaintsPolicy: " + s.oneOf("Honor", "Honor", "Ignore") + ", ")
                            + "whenUnsatisfiable: " + (hard ? "DoNotSchedule" : "ScheduleAnyway") + "}]}}");
        }
    }

    private static List<ObjectNode> populate(Situation s, int pods) {
        s.growTo(s.between(2, 3));
        List<ObjectNode> residents = new ArrayList<>();
        for (int i = 0; i < pods; i++) {
            ObjectNode resident = s.resident(
                    s.chance(30) ? s.target() : s.anyNode(), s.chance(75) ? "red" : s.oneOf("green", "blue"));
            if (s.chance(10)) {
                s.terminate(resident);
            }
            residents.add(resident);
        }
        return residents;
    }

    private static void addTerms(Situation s, ObjectNode pod, String kind) {
        s.merge(
                pod,
                "{spec: {affinity: {" + kind + ": {" + REQUIRED + ": " + s.some(1, s.between(1, 2), () -> term(s))
                        + "}}}}");
    }

    private static String term(Situation s) {
        String selector = selector(s);
        return "{" + selector
                + s.maybe(selector.isEmpty() ? 0 : 20, s.oneOf("matchLabelKeys", "mismatchLabelKeys") + ": [rev], ")
                + s.maybe(20, "namespaces: " + s.oneOf("[green]", "[red, blue]") + ", ")
                + s.maybe(
                        30,
                        "namespaceSelector: "
                                + s.oneOf("{}", "{matchLabels: {warm: 'true'}}", "{matchLabels: {warm: 'false'}}")
                                + ", ")
                + "topologyKey: $.test/" + s.oneOf("zone", "host") + "}";
    }

    private static String selector(Situation s) {
        String selector = s.chance(55)
                ? "{matchLabels: {app: web}}"
                : s.oneOf(
                        "{}",
                        "{matchLabels: {app: db}}",
                        "{matchExpressions: [{key: app, operator: In, values: [web, db]}]}",
                        "{matchExpressions: [{key: app, operator: NotIn, values: [db]}]}",
                        "{matchExpressions: [{key: app, operator: Exists}]}");
        return s.maybe(95, "labelSelector: " + selector + ", ");
    }
}
