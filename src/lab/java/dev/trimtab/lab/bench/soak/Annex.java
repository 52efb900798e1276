package dev.trimtab.lab.bench.soak;

import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.sandbox.Sandbox;
import dev.trimtab.lab.sandbox.history.HistoryServer;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.platform.cluster.Kind;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A namespace beside the shop with a query, a schedule, a buffer and a device claim. Its load is steady, and must end up served. */
final class Annex {
    private static final String NAMESPACE = "annex";
    private static final Map<String, Integer> READY = Map.of("queried", 2, "scheduled", 2, "claiming", 1);

    private final Kube kube;
    private final HistoryServer prometheus;

    Annex(Sandbox sandbox) {
        kube = sandbox.kube();
        prometheus = new HistoryServer(sandbox.workspace());
        kube.apply(Kind.NAMESPACE.blank(Key.clusterWide(NAMESPACE)));
        kube.apply(deployment("queried", 0, "") + deployment("scheduled", 0, "")
                + deployment("claiming", 1, "resourceClaims: [{name: licence, resourceClaimTemplateName: licence}],")
                + scaler(
                        "queried",
                        "metrics: [{type: Prometheus, prometheus: {query: vector(20), target: {type: AverageValue, averageValue: 10}}}]")
                + scaler(
                        "scheduled",
                        "metrics: [], schedules: [{name: always, start: '* * * * *', end: '0 0 29 2 *', minReplicas: 2}]")
                + """
                ---
                {apiVersion: autoscaling.x-k8s.io/v1beta1, kind: CapacityBuffer, metadata: {namespace: annex, name: spare},
                  spec: {scalableRef: {apiGroup: apps, kind: Deployment, name: queried}, percentage: 100}}
                ---
                {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: licence}, spec: {selectors: [{cel: {expression: "device.driver == 'licence.test'"}}]}}
                ---
                {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: licences},
                  spec: {driver: licence.test, allNodes: true, pool: {name: all, generation: 1, resourceSliceCount: 1}, devices: [{name: a}, {name: b}]}}
                ---
                {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {namespace: annex, name: licence},
                  spec: {spec: {devices: {requests: [{name: one, exactly: {deviceClassName: licence}}]}}}}
                """);
    }

    List<String> flags() {
        return List.of(
                "--prometheus-url=" + prometheus.address(),
                "--prometheus-query-namespaces=" + NAMESPACE,
                "--capacity-buffer-controller-enabled",
                "--capacity-buffer-pod-injection-enabled");
    }

    List<String> unsettled() {
        try {
            return Stream.concat(
                            READY.entrySet().stream()
                                    .filter(wanted ->
                                            count("Deployment", wanted.getKey(), "readyReplicas") != wanted.getValue())
                                    .map(wanted ->
                                            wanted.getKey() + " does not have " + wanted.getValue() + " Ready pods"),
                            Stream.of("the buffer is not for 2 pods")
                                    .filter(_ -> count("CapacityBuffer", "spare", "replicas") != 2))
                    .toList();
        } catch (Failure e) {
            return List.of(String.valueOf(e.getMessage()));
        }
    }

    private int count(String kind, String name, String field) {
        return kube.get(kind, NAMESPACE + "/" + name).path("status").path(field).asInt();
    }

    private static String deployment(String name, int replicas, String more) {
        return """
                ---
                {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: annex, name: %1$s}, spec: {replicas: %2$s, selector: {matchLabels: {app: %1$s}},
                  template: {metadata: {labels: {app: %1$s}}, spec: {%3$s containers: [{name: main, image: app, resources: {requests: {cpu: 5m}}}]}}}}
                """.formatted(name, replicas, more);
    }

    private static String scaler(String name, String rules) {
        return """
                ---
                {apiVersion: trimtab.dev/v1alpha1, kind: HorizontalScaler, metadata: {namespace: annex, name: %1$s},
                  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %1$s}, minReplicas: 0, maxReplicas: 5, %2$s}}
                """.formatted(name, rules);
    }
}
