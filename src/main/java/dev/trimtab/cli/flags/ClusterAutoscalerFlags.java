package dev.trimtab.cli.flags;

import java.util.Map;
import java.util.Set;

/** The flags of Cluster Autoscaler that have no counterpart here. */
final class ClusterAutoscalerFlags {
    private static final Set<String> IGNORED = Set.of(
            // Bounds on its own work and load.
            "cluster-snapshot-parallelism",
            "predicate-parallelism",
            "parallel-scale-up",
            "max-binpacking-time",
            "max-nodegroup-binpacking-duration",
            "fastpath-binpacking-enabled",
            "max-bulk-soft-taint-time",
            "scale-down-simulation-timeout",
            "scale-down-non-empty-candidates-count",
            "scale-down-candidates-pool-ratio",
            "scale-down-candidates-pool-min-count",
            "node-deletion-batcher-interval",
            "node-info-cache-expire-time",
            "node-deletion-candidate-ttl",
            "dynamic-node-delete-delay-after-taint-enabled",
            "salvo-scale-up",
            "salvo-scale-up-budget",
            "enable-graceful-degradation",
            "pending-pods-batching-timeout",
            "enable-inter-pod-affinity-hostname-fast-path",
            // Its own health and diagnostics.
            "max-inactivity",
            "max-failing-time",
            "max-startup-time",
            "debugging-snapshot-enabled",
            "record-duplicated-events",
            "node-removal-latency-tracking-enabled",
            "max-node-skip-eval-time-tracker-enabled",
            "scaleup-simulation-for-skipped-node-groups-enabled",
            "scheduler-verbosity",
            "user-agent",
            "log-json-info-buffer-size",
            "log-json-split-stream",
            "log-text-info-buffer-size",
            "log-text-split-stream",
            // Device claims are always simulated.
            "enable-dynamic-resource-allocation",
            // Other clouds' settings.
            "cluster-name",
            "regional",
            "aws-use-static-instance-list",
            "gce-concurrent-refreshes",
            "gce-mig-instances-min-refresh-wait-time",
            "bulk-mig-instances-listing-enabled",
            "cloud-provider-gce-l7lb-src-cidrs",
            "cloud-provider-gce-lb-src-cidrs",
            // Settings of features that are refused below.
            "grpc-expander-cert",
            "pod-injection-limit",
            "provisioning-request-initial-backoff-time",
            "provisioning-request-max-backoff-time",
            "provisioning-request-max-backoff-cache-size",
            "check-capacity-batch-processing",
            "check-capacity-provisioning-request-max-batch-size",
            "check-capacity-provisioning-request-batch-timebox",
            "check-capacity-processor-instance",
            "capacity-buffer-pod-dry-run-enabled",
            "max-autoprovisioned-node-group-count");

    static final UpstreamFlags NOT_IMPLEMENTED = new UpstreamFlags(
            IGNORED,
            Map.ofEntries(
                    refuse("enable-provisioning-requests", "false", "ProvisioningRequests are not served"),
                    refuse("capacity-quotas-enabled", "false", "CapacityQuotas are not read; see --cores-total"),
                    refuse(
                            "enable-proactive-scaleup",
                            "false",
                            "pods are not made up from controllers' counts; see --provision-ahead"),
                    refuse("async-node-groups", "false", "node groups are not created"),
                    refuse("node-autoprovisioning-enabled", "false", "node groups are not created"),
                    refuse("grpc-expander-url", "", "there is no grpc expander"),
                    refuse("estimator", "binpacking", "the only estimator is binpacking"),
                    refuse("scheduler-config-file", "", "only the default scheduler's rules are simulated"),
                    refuse("kubernetes", "", "give the API server's address in --kubeconfig"),
                    refuse("max-empty-bulk-delete", "10", "use --max-scale-down-parallelism")));

    private ClusterAutoscalerFlags() {}

    private static Map.Entry<String, UpstreamFlags.Refusal> refuse(String name, String harmlessValue, String why) {
        return Map.entry(name, new UpstreamFlags.Refusal(why, harmlessValue));
    }
}
