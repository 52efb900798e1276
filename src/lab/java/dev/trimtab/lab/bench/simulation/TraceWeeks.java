package dev.trimtab.lab.bench.simulation;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Durations;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.predictive.forecast.Series;
import dev.trimtab.tools.input.CsvOptions;
import dev.trimtab.tools.input.SeriesCsv;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;

/** The last week of one recorded series, in the two set-ups that every series gets. */
final class TraceWeeks {
    private static final Duration WEEK = Duration.ofDays(7);
    /** Each series is scaled so that its 99th percentile is this many cores. */
    private static final double BUSY_CORES = 24;

    private static final String SHARED = """
            duration: 7d
            warmup: 1d
            history: 22d
            load: [{workload: app, startup: STARTUP, podMemory: 400Mi, cpu: RECORDING}]
            objects:
              - kind: Deployment
                metadata: {name: app}
                spec:
                  replicas: 20
                  selector: {matchLabels: {app: app}}
                  template:
                    metadata: {labels: {app: app}}
                    spec: {containers: [{name: main, resources: {requests: {cpu: 1, memory: 1Gi}}}]}
              - kind: IntelligentHorizontalPodAutoscaler
                metadata: {name: app}
                spec:
                  metricProvider: {name: embedded}
                  estimator: {gapMinutes: 10}
                  template:
                    spec: &replicas
                      scaleTargetRef: &target {apiVersion: apps/v1, kind: Deployment, name: app}
                      minReplicas: 2
                      maxReplicas: 80
                      metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]
            """;
    private static final String TOGETHER = """
              - {kind: VerticalPodAutoscaler, metadata: {name: app}, spec: {targetRef: *target}}
            flags: [--forecast-interval=5m, --provision-ahead]
            nodeGroups: [{name: general, cpu: 4, memory: 16Gi, min: 1, size: 5, max: 100, bootTime: 3m}]
            """;
    private static final String FORECAST = """
            flags: [--forecast-interval=5m, "--scalers=horizontal,predictive"]
            nodeGroups: [{name: roomy, cpu: 100, memory: 100Gi, min: 1, max: 1}]
            variants:
              - name: reactive
                without: [IntelligentHorizontalPodAutoscaler]
                objects: [{kind: HorizontalPodAutoscaler, metadata: {name: app}, spec: *replicas}]
              - name: forecast
            """;

    private final String recording;

    TraceWeeks(Path file, CsvOptions csv) {
        Series series = SeriesCsv.read(file, csv, null);
        Duration before = series.step().multipliedBy(series.size()).minus(WEEK);
        double[] sorted =
                Arrays.stream(series.values()).filter(Double::isFinite).sorted().toArray();
        double busy = sorted[(int) (0.99 * (sorted.length - 1))];
        if (before.toDays() < 1 || busy <= 0) {
            throw new BadInput(file + ": a trace needs eight days of load above 0");
        }
        recording = Json.object()
                .put("csv", file.toAbsolutePath().toString())
                .put("skip", Durations.format(before))
                .put("scale", String.format(Locale.ROOT, "%.9f", BUSY_CORES / busy))
                .toString();
    }

    /** The horizontal, vertical, predictive and node scalers: coordinated, and then uncoordinated. */
    String together() {
        return shared("1m") + TOGETHER;
    }

    /** Replicas alone, with room for all: without the forecast, and then with it. */
    String forecast() {
        return shared("5m") + FORECAST;
    }

    private String shared(String startup) {
        return SHARED.replace("STARTUP", startup).replace("RECORDING", recording);
    }
}
