package dev.trimtab.core.model;

public record Taint(String key, String value, String effect) {
    public static final String NO_SCHEDULE = "NoSchedule";
    public static final String PREFER_NO_SCHEDULE = "PreferNoSchedule";
    public static final String NO_EXECUTE = "NoExecute";

    /** Whether its key says, by Cluster Autoscaler's convention, that it goes once the node has started. */
    public boolean marksStartup() {
        return key.startsWith("startup-taint.cluster-autoscaler.kubernetes.io/")
                || key.startsWith("ignore-taint.cluster-autoscaler.kubernetes.io/");
    }

    @Override
    public String toString() {
        return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
    }
}
