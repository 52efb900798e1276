package dev.trimtab.lab.bench.simulation;

import dev.trimtab.core.model.Durations;
import java.time.Duration;

/** A week of many workloads, each under an HPA, with every fourth under a VPA as well. */
final class BusyWeek {
    private static final String HEAD = """
            duration: 7d
            step: STEP
            variants: [{name: coordinated}]
            nodeGroups: [{name: general, cpu: 16, memory: 64Gi, min: 1, size: NODES, max: 2000, price: 0.8}]
            load:
            """;
    private static final String LOAD = """
              - {workload: NAME, startup: 30s, podMemory: 400Mi, cpu: {base: BASE, daily: {amplitude: 0.5, peak: PEAK}, weekly: {amplitude: 0.2}, noise: 0.05}}
            """;
    private static final String WORKLOAD = """
            ---
            kind: Deployment
            metadata: {name: NAME}
            spec:
              replicas: FIRST
              selector: {matchLabels: {app: NAME}}
              template:
                metadata: {labels: {app: NAME}}
                spec: {containers: [{name: main, resources: {requests: {cpu: 500m, memory: 512Mi}}}]}
            ---
            kind: HorizontalPodAutoscaler
            metadata: {name: NAME}
            spec:
              scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: NAME}
              minReplicas: 2
              maxReplicas: MOST
              metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}}]
            """;
    private static final String VPA = """
            ---
            kind: VerticalPodAutoscaler
            metadata: {name: NAME}
            spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: NAME}}
            """;

    private BusyWeek() {}

    /** The load of each workload is multiplied by {@code scale}. */
    static String yaml(int workloads, int scale, Duration step) {
        StringBuilder settings = new StringBuilder(HEAD.replace("STEP", Durations.format(step))
                .replace("NODES", String.valueOf(Math.min(2_000, 1 + scale * workloads / 8))));
        StringBuilder objects = new StringBuilder();
        for (int number = 0; number < workloads; number++) {
            String name = "app-" + number;
            settings.append(LOAD.replace("NAME", name)
                    .replace("BASE", scale * (500 + 200 * (number % 7)) + "m")
                    .replace("PEAK", (10 + number % 9) + "h"));
            objects.append((WORKLOAD + (number % 4 == 0 ? VPA : ""))
                    .replace("NAME", name)
                    .replace("FIRST", String.valueOf(3 * scale))
                    .replace("MOST", String.valueOf(20 * scale)));
        }
        return settings.append(objects).toString();
    }
}
