package dev.trimtab.lab.bench.cluster.measure;

/** What the benchmark reports. */
public enum Figure {
    IDLE_MEMORY("Memory in an empty cluster", "MiB"),
    FIRST_LIST("Start until ready", "s"),
    PEAK_MEMORY("Memory at its peak, first list included", "MiB"),
    STEADY_MEMORY("Memory, steady", "MiB"),
    ANONYMOUS_MEMORY("Of that, not the program's own files", "MiB"),
    STEADY_CPU("CPU, steady", "s/min"),
    REQUESTS("API requests, steady", "/min"),
    WRITES("Of those, writes", "/min"),
    HISTORY_WRITES("Of those, to the history", "/min"),
    HISTORY_SIZE("The history, as stored", "KiB"),
    IDLE_WRITES("Writes that changed nothing", ""),
    CHECKPOINT_BURST("Most checkpoints written in one second", ""),
    WEBHOOK_MEDIAN("Webhook, median", "ms"),
    WEBHOOK("Webhook, 99th percentile", "ms"),
    REACTION("Unschedulable pod to provider call, median", "s"),
    RELIST_WEBHOOK("Relist: webhook, 99th percentile", "ms"),
    RELIST_MEMORY("Relist: memory at its peak", "MiB"),
    SAMPLE_TO_SCALE("Horizontal: sample read to /scale, 99th percentile", "s"),
    SURGE_TO_SCALE("Horizontal: surge to /scale, 99th percentile", "s"),
    HORIZONTAL_REQUESTS("Horizontal: API requests", "/min"),
    CHURN_RATE("Churn: pod events", "/s"),
    CHURN_WEBHOOK("Churn: webhook, 99th percentile", "ms"),
    CHURN_MEMORY("Churn: memory at its peak", "MiB"),
    EVENT_CPU("Churn: CPU for one event", "ms"),
    BURST_WEBHOOK("Burst: webhook, 99th percentile", "ms"),
    BURST_MEMORY("Burst: memory at its peak", "MiB"),
    BURST_ORDERS("Burst: calls to the provider", ""),
    BURST_NODES("Burst: nodes ordered", ""),
    NANNY_MEMORY("Sidecar: memory at its peak", "MiB");

    private final String label;
    private final String unit;

    Figure(String label, String unit) {
        this.label = label;
        this.unit = unit;
    }

    public String label() {
        return unit.isEmpty() ? label : label + " (" + unit + ")";
    }
}
