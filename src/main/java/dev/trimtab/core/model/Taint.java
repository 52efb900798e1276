package dev.trimtab.core.model;

import java.util.Set;

public record Taint(String key, String value, String effect) {
    public static final String NO_SCHEDULE = "NoSchedule";
    public static final String PREFER_NO_SCHEDULE = "PreferNoSchedule";
    public static final String NO_EXECUTE = "NoExecute";

    /** Those of Cluster API and of AWS's storage drivers. */
    private static final Set<String> OF_STARTUP = Set.of(
            "node.cluster.x-k8s.io/uninitialized",
            "ebs.csi.aws.com/agent-not-ready",
            "efs.csi.aws.com/agent-not-ready");

    /** Whether it is known to go once the node has started, or its key says so by Cluster Autoscaler's convention. */
    public boolean marksStartup() {
        return OF_STARTUP.contains(key)
                || key.startsWith("startup-taint.cluster-autoscaler.kubernetes.io/")
                || key.startsWith("ignore-taint.cluster-autoscaler.kubernetes.io/");
    }

    @Override
    public String toString() {
        return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
    }
}
