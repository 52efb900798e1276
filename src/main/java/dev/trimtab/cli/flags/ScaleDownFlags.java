package dev.trimtab.cli.flags;

import dev.trimtab.scaler.nodes.scaledown.DownConfig;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The six gates. */
@RegisterForReflection
final class ScaleDownFlags {
    @Option(names = "--scale-down-enabled", defaultValue = "true", description = "Remove nodes that are not needed.")
    boolean enabled;

    @Option(names = "--scale-down-unready-enabled", defaultValue = "true", description = "Remove unready nodes too.")
    boolean unreadyEnabled;

    @Option(
            names = "--scale-down-delay-after-add",
            defaultValue = "10m",
            description = "How long no node is removed after a scale-up.")
    Duration afterAdd;

    @Option(
            names = "--scale-down-delay-after-delete",
            defaultValue = "0s",
            description = "How long no node is removed after a removal.")
    Duration afterDelete;

    @Option(
            names = "--scale-down-delay-after-failure",
            defaultValue = "3m",
            description = "How long a node whose removal has failed is left alone at first.")
    Duration afterFailure;

    @Option(names = "--scale-down-delay-type-local", description = "Those delays hold only the group that caused them.")
    boolean local;

    @Option(
            names = "--scale-down-utilization-threshold",
            paramLabel = "SHARE",
            defaultValue = "0.5",
            description = "A node stays if more of its CPU or memory is requested.")
    double threshold;

    @Option(
            names = "--scale-down-gpu-utilization-threshold",
            paramLabel = "SHARE",
            defaultValue = "0.5",
            description = "A node with GPUs stays if more of them are requested.")
    double gpuThreshold;

    @Option(names = "--ignore-daemonsets-utilization", description = "Leave DaemonSet pods out of that share.")
    boolean ignoreDaemonSets;

    @Option(names = "--ignore-mirror-pods-utilization", description = "Leave mirror pods out of that share.")
    boolean ignoreMirrorPods;

    @Option(
            names = "--unremovable-node-recheck-timeout",
            defaultValue = "5m",
            description = "How long until a node whose pods could not move is simulated again.")
    Duration recheck;

    @Option(
            names = "--scale-down-unneeded-time",
            defaultValue = "10m",
            description = "How long a node must be unneeded before it is removed.")
    Duration unneededTime;

    @Option(
            names = "--scale-down-unready-time",
            defaultValue = "20m",
            description = "The same for a node that is not ready.")
    Duration unreadyTime;

    @Option(
            names = "--max-scale-down-parallelism",
            paramLabel = "N",
            defaultValue = "10",
            description = "Nodes that may be removed at once.")
    int parallelism;

    @Option(
            names = "--max-drain-parallelism",
            paramLabel = "N",
            defaultValue = "1",
            description = "How many of those may have pods to move.")
    int drainParallelism;

    @Option(
            names = "--max-bulk-soft-taint-count",
            paramLabel = "N",
            defaultValue = "10",
            description = "Soft taints put on or taken off in one scan interval; 0 for none.")
    int softTaints;

    DownConfig config(DownConfig.Minimums minimums) {
        return new DownConfig(
                enabled,
                unreadyEnabled,
                afterAdd,
                afterDelete,
                afterFailure,
                local,
                FlagChecks.between("--scale-down-utilization-threshold", threshold, 0, 1),
                FlagChecks.between("--scale-down-gpu-utilization-threshold", gpuThreshold, 0, 1),
                ignoreDaemonSets,
                ignoreMirrorPods,
                recheck,
                unneededTime,
                unreadyTime,
                minimums,
                (int) FlagChecks.between("--max-scale-down-parallelism", parallelism, 1, 5000),
                FlagChecks.atLeast("--max-drain-parallelism", drainParallelism, 0),
                FlagChecks.atLeast("--max-bulk-soft-taint-count", softTaints, 0));
    }
}
