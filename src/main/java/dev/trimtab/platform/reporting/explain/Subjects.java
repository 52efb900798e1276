package dev.trimtab.platform.reporting.explain;

import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The kinds that users ask about, under the names that kubectl knows them by. */
public final class Subjects {
    /** A kind that is no object of the cluster, such as a node group, has no API version. */
    private record Known(Kind kind, boolean namespaced, List<String> shortNames) {
        boolean answersTo(String name) {
            return name.equalsIgnoreCase(kind.kind())
                    || name.equalsIgnoreCase(kind.plural())
                    || shortNames.contains(name.toLowerCase(Locale.ROOT));
        }
    }

    private static final String IHPA_GROUP = "ihpa.ake.cyberagent.co.jp/v1beta2";

    private static final List<Known> KNOWN = List.of(
            namespaced(Kind.POD, "po"),
            new Known(Kind.NODE, false, List.of("no")),
            new Known(new Kind("", "NodeGroup", "nodegroups"), false, List.of("group")),
            new Known(new Kind("", "Scaler", "scalers"), false, List.of()),
            namespaced(Kind.of(WorkloadKind.DEPLOYMENT), "deploy"),
            namespaced(Kind.of(WorkloadKind.REPLICA_SET), "rs"),
            namespaced(Kind.of(WorkloadKind.STATEFUL_SET), "sts"),
            namespaced(Kind.of(WorkloadKind.DAEMON_SET), "ds"),
            namespaced(Kind.of(WorkloadKind.JOB)),
            namespaced(Kind.of(WorkloadKind.CRON_JOB), "cj"),
            namespaced(Kind.of(WorkloadKind.REPLICATION_CONTROLLER), "rc"),
            namespaced(Kind.HPA, "hpa"),
            namespaced(Kind.VPA, "vpa"),
            namespaced(Kind.HORIZONTAL_SCALER, "hs"),
            namespaced(Kind.RESIZE_POLICY, "rp"),
            namespaced(Kind.CAPACITY_BUFFER, "cb"),
            namespaced(
                    new Kind(IHPA_GROUP, "IntelligentHorizontalPodAutoscaler", "intelligenthorizontalpodautoscalers"),
                    "ihpa"),
            namespaced(new Kind(IHPA_GROUP, "Estimator", "estimators")),
            namespaced(new Kind(IHPA_GROUP, "FittingJob", "fittingjobs"), "fj"));

    private Subjects() {}

    /** Resolves {@code deploy} or {@code deployments.apps}. Any other kind, such as a custom workload, stays as typed. */
    public static Ref.Id identify(String kind, String namespace, String name) {
        String bare = kind.replaceFirst("\\..*", "");
        return find(bare)
                .map(known -> new Ref.Id(known.kind().kind(), new Key(known.namespaced() ? namespace : "", name)))
                .orElseGet(() -> new Ref.Id(bare, new Key(namespace, name)));
    }

    /** Where the API server keeps such objects, if we know. */
    public static Optional<Kind> served(Ref.Id id) {
        return find(id.kind())
                .map(Known::kind)
                .filter(kind -> !kind.apiVersion().isEmpty());
    }

    private static Optional<Known> find(String name) {
        return KNOWN.stream().filter(known -> known.answersTo(name)).findFirst();
    }

    private static Known namespaced(Kind kind, String... shortNames) {
        return new Known(kind, true, List.of(shortNames));
    }
}
