package dev.trimtab.lab.bench.cluster.measure;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the benchmark reports. Each has its target, if it has one, for the native executable at 1,000 nodes. */
public enum Figure {
    IDLE_MEMORY("Memory in an empty cluster", "MiB", null),
    FIRST_LIST("Start until ready", "s", null),
    PEAK_MEMORY("Memory at its peak, first list included", "MiB", 265.0),
    STEADY_MEMORY("Memory, steady", "MiB", 265.0),
    STEADY_CPU("CPU, steady", "s/min", 2.0),
    REQUESTS("API requests, steady", "/min", null),
    WRITES("Of those, writes", "/min", null),
    HISTORY_WRITES("Of those, to the history", "/min", null),
    IDLE_WRITES("Writes that changed nothing", "", 0.0),
    CHECKPOINT_BURST("Most checkpoints written in one second", "", null),
    WEBHOOK_MEDIAN("Webhook, median", "ms", null),
    WEBHOOK("Webhook, 99th percentile", "ms", 5.0),
    REACTION("Unschedulable pod to provider call, median", "s", 0.47),
    RELIST_WEBHOOK("Relist: webhook, 99th percentile", "ms", 5.0),
    RELIST_MEMORY("Relist: memory at its peak", "MiB", null),
    SAMPLE_TO_SCALE("Horizontal: sample read to /scale, 99th percentile", "s", 1.0),
    SURGE_TO_SCALE("Horizontal: surge to /scale, 99th percentile", "s", null),
    HORIZONTAL_REQUESTS("Horizontal: API requests", "/min", null),
    CHURN_RATE("Churn: pod events", "/s", null),
    CHURN_WEBHOOK("Churn: webhook, 99th percentile", "ms", 5.0),
    CHURN_MEMORY("Churn: memory at its peak", "MiB", 400.0),
    EVENT_CPU("Churn: CPU for one event", "ms", null),
    BURST_WEBHOOK("Burst: webhook, 99th percentile", "ms", 5.0),
    BURST_MEMORY("Burst: memory at its peak", "MiB", 400.0),
    NANNY_MEMORY("Sidecar: memory at its peak", "MiB", 90.0);

    private final String label;
    private final String unit;
    private final @Nullable Double target;

    Figure(String label, String unit, @Nullable Double target) {
        this.label = label;
        this.unit = unit;
        this.target = target;
    }

    public String label() {
        return unit.isEmpty() ? label : label + " (" + unit + ")";
    }

    public Optional<Double> target() {
        return Optional.ofNullable(target);
    }
}
