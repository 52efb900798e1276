package dev.trimtab.cli.flags;

import dev.trimtab.scaler.nodes.drain.DrainRules;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import picocli.CommandLine.Option;

/** Which pods keep their node. */
@RegisterForReflection
final class KeepFlags {
    @Option(
            names = "--skip-nodes-with-system-pods",
            defaultValue = "true",
            description = "A kube-system pod without a PodDisruptionBudget keeps its node.")
    boolean skipSystemPods;

    @Option(
            names = "--blocking-system-pod-distruption-timeout",
            defaultValue = "1h",
            description = "The age at which such a pod stops keeping it.")
    Duration systemPodTimeout;

    @Option(
            names = "--skip-nodes-with-local-storage",
            defaultValue = "true",
            description = "A pod with a hostPath or an emptyDir on disk keeps its node.")
    boolean skipLocalStorage;

    @Option(
            names = "--skip-nodes-with-custom-controller-pods",
            defaultValue = "true",
            description = "A pod whose controller is not built in keeps its node.")
    boolean skipCustomControllers;

    @Option(
            names = "--min-replica-count",
            paramLabel = "N",
            defaultValue = "0",
            description = "A pod of a ReplicaSet with fewer replicas keeps its node.")
    int minReplicas;

    DrainRules.Config rules(double tolerance, int expendableBelow, String host) {
        return new DrainRules.Config(
                skipSystemPods,
                systemPodTimeout,
                skipLocalStorage,
                skipCustomControllers,
                FlagChecks.atLeast("--min-replica-count", minReplicas, 0),
                expendableBelow,
                FlagChecks.between("--drain-tolerance", tolerance, 0, 1),
                host);
    }
}
