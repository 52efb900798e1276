package dev.trimtab.scaler.predictive;

/** IHPAs for tests. Each is named {@code web} and scales Deployment {@code web} of its namespace. */
public final class IhpaManifests {
    public static final String IHPA = "IntelligentHorizontalPodAutoscaler";
    public static final String CPU =
            "{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}";
    public static final String PROMETHEUS = "{name: prometheus}";

    private IhpaManifests() {}

    public static String ihpa(String namespace, String provider, int min, int max, String... metrics) {
        return """
                ---
                apiVersion: ihpa.ake.cyberagent.co.jp/v1beta2
                kind: IntelligentHorizontalPodAutoscaler
                metadata: {namespace: %s, name: web}
                spec:
                  metricProvider: %s
                  estimator: {gapMinutes: 20}
                  template:
                    spec:
                      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
                      minReplicas: %s
                      maxReplicas: %s
                      metrics: [%s]
                """.formatted(namespace, provider, min, max, String.join(", ", metrics));
    }

    /** An External metric with a target of 100 for each pod. The selector is YAML, or {@code null}. */
    public static String external(String name, String selector) {
        return "{type: External, external: {metric: {name: '%s'%s}, target: {type: AverageValue, averageValue: '100'}}}"
                .formatted(name, selector == null ? "" : ", selector: " + selector);
    }

    public static String fitted(String metric, String fittingJob) {
        return metric.substring(0, metric.length() - 1) + ", fittingJob: " + fittingJob + "}";
    }
}
