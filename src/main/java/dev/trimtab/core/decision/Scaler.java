package dev.trimtab.core.decision;

import java.util.Locale;

/** Who decided. */
public enum Scaler {
    HORIZONTAL("horizontal-pod-autoscaler"),
    VERTICAL("vpa-updater"),
    NODES("cluster-autoscaler"),
    RESIZER("addon-resizer"),
    PREDICTIVE("intelligent-hpa");

    private final String eventSource;

    Scaler(String eventSource) {
        this.eventSource = eventSource;
    }

    /** The name in flags, metrics and JSON. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Upstream's name as the source of Events, which users' filters select by. */
    public String eventSource() {
        return eventSource;
    }
}
