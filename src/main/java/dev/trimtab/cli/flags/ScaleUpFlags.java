package dev.trimtab.cli.flags;

import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.scaler.nodes.group.StartupTaints;
import dev.trimtab.scaler.nodes.scaleup.Balancing;
import dev.trimtab.scaler.nodes.scaleup.Expander;
import dev.trimtab.scaler.nodes.scaleup.ScaleUpConfig;
import dev.trimtab.scaler.nodes.scaleup.ScaleUpConfig.ClusterLimits;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** Which pods buy nodes, and from which groups. */
@RegisterForReflection
final class ScaleUpFlags {
    @Option(
            names = "--expander",
            paramLabel = "NAME,...",
            defaultValue = "least-waste",
            completionCandidates = Expanders.class,
            description = "How to choose a group: least-waste, price, priority, most-pods, least-nodes or random.")
    String expanders;

    @Option(names = "--balance-similar-node-groups", description = "Spread new nodes over groups that are alike.")
    boolean balance;

    @Option(
            names = "--balancing-ignore-label",
            paramLabel = "KEY",
            description = "A label in which alike groups may differ. Repeatable.")
    List<String> ignoredLabels = new ArrayList<>();

    @Option(
            names = "--balancing-label",
            paramLabel = "KEY",
            description = "Groups are alike if just these labels are equal. Repeatable.")
    List<String> balancingLabels = new ArrayList<>();

    @Option(
            names = "--memory-difference-ratio",
            paramLabel = "SHARE",
            defaultValue = "0.015",
            description = "How far alike groups may differ in memory capacity.")
    double memoryRatio;

    @Option(
            names = "--max-allocatable-difference-ratio",
            paramLabel = "SHARE",
            defaultValue = "0.05",
            description = "How far alike groups may differ in what is allocatable.")
    double allocatableRatio;

    @Option(
            names = "--max-free-difference-ratio",
            paramLabel = "SHARE",
            defaultValue = "0.05",
            description = "How far alike groups may differ in what a new node has free.")
    double freeRatio;

    @Option(
            names = "--max-nodes-per-scaleup",
            paramLabel = "N",
            defaultValue = "1000",
            description = "The most nodes that one pass orders.")
    int maxNodesPerScaleUp;

    @Option(names = "--enforce-node-group-min-size", description = "Grow a group that is below its minimum.")
    boolean enforceMinSize;

    @Option(names = "--provision-ahead", description = "Order nodes for the pods that a forecast expects.")
    boolean provisionAhead;

    @Option(
            names = "--expendable-pods-priority-cutoff",
            paramLabel = "PRIORITY",
            defaultValue = "-10",
            description = "Pods of a lower priority neither buy a node nor keep one.")
    int expendableCutoff;

    @Option(
            names = "--new-pod-scale-up-delay",
            defaultValue = "0s",
            description = "How old a pod must be to buy a node.")
    Duration newPodDelay;

    @Option(
            names = "--bypassed-scheduler-names",
            split = ",",
            paramLabel = "NAME",
            description = "Schedulers whose verdict on a pod is not waited for.")
    List<String> bypassedSchedulers = new ArrayList<>();

    @Option(
            names = "--allowed-scheduler-names",
            split = ",",
            paramLabel = "NAME",
            description = "Only these schedulers' pods buy nodes.")
    List<String> allowedSchedulers = new ArrayList<>();

    @Option(
            names = "--status-taint",
            paramLabel = "KEY",
            description = "A taint that a new node will not have. Repeatable.")
    List<String> statusTaints = new ArrayList<>();

    @Option(names = "--force-ds", description = "Count on a new node every DaemonSet that would run there.")
    boolean forceDaemonSets;

    @Option(names = "--scale-from-unschedulable", description = "A new node is not cordoned, even if its template is.")
    boolean scaleFromUnschedulable;

    @Option(
            names = "--enable-csi-node-aware-scheduling",
            description = "A new node has the attach limits of its template.")
    boolean csiNodeAware;

    @RegisterForReflection
    static final class Expanders implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.of(Expander.values()).map(Expander::label).iterator();
        }
    }

    ScaleUpConfig config(PriceList prices, ClusterLimits limits, StartupTaints startupTaints) {
        if (!ignoredLabels.isEmpty() && !balancingLabels.isEmpty()) {
            throw new BadInput("--balancing-label cannot be combined with --balancing-ignore-label");
        }
        return new ScaleUpConfig(
                Expander.parse(expanders),
                prices,
                new Balancing(
                        balance,
                        Set.copyOf(ignoredLabels),
                        Set.copyOf(balancingLabels),
                        new Balancing.Tolerances(
                                FlagChecks.between("--memory-difference-ratio", memoryRatio, 0, 1),
                                FlagChecks.between("--max-allocatable-difference-ratio", allocatableRatio, 0, 1),
                                FlagChecks.between("--max-free-difference-ratio", freeRatio, 0, 1))),
                limits,
                FlagChecks.atLeast("--max-nodes-per-scaleup", maxNodesPerScaleUp, 0),
                enforceMinSize,
                provisionAhead,
                expendableCutoff,
                newPodDelay,
                names(bypassedSchedulers.stream()),
                names(allowedSchedulers.stream()),
                startupTaints,
                names(statusTaints.stream()),
                forceDaemonSets,
                scaleFromUnschedulable,
                csiNodeAware);
    }

    private static Set<String> names(Stream<String> given) {
        return given.filter(name -> !name.isEmpty()).collect(Collectors.toUnmodifiableSet());
    }
}
