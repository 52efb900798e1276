package dev.trimtab.scaler.predictive.live.external;

/** How forecasts reach HPAs. */
public enum Route {
    EXTERNAL_METRICS("ExternalMetrics"),
    MIN_REPLICAS("MinReplicas");

    private final String label;

    Route(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
