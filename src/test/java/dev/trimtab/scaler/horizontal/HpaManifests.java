package dev.trimtab.scaler.horizontal;

import dev.trimtab.platform.cluster.Kind;

/** Autoscalers as YAML, for tests on a control plane. */
final class HpaManifests {
    static final String REQUESTS = "{requests: {cpu: 200m, memory: 100Mi}}";

    private HpaManifests() {}

    /** Scales the Deployment of the same name, given as {@code namespace/name}. */
    static String autoscaler(Kind kind, String name, String spec) {
        return autoscaler(kind, name, "apiVersion: apps/v1, kind: Deployment", spec);
    }

    static String autoscaler(Kind kind, String name, String targetKind, String spec) {
        String[] parts = name.split("/", 2);
        return """
                ---
                apiVersion: %1$s
                kind: %2$s
                metadata: {namespace: %3$s, name: %4$s}
                spec: {scaleTargetRef: {%5$s, name: %4$s}, %6$s}
                """.formatted(kind.apiVersion(), kind.kind(), parts[0], parts[1], targetKind, spec);
    }

    static String external(String metric, String target) {
        return "{type: External, external: {metric: {name: " + metric
                + ", selector: {matchLabels: {team: a}}}, target: {" + target + "}}}";
    }
}
