package dev.trimtab.tools.report.advice;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.trimtab.core.coordination.ReplicaTargets;
import dev.trimtab.core.cost.Price;
import dev.trimtab.core.cost.PricedNode;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Table;
import dev.trimtab.scaler.horizontal.spec.DeclaredAutoscaler;
import dev.trimtab.scaler.vertical.admission.LimitRanges;
import dev.trimtab.scaler.vertical.admission.NodeSizes;
import dev.trimtab.scaler.vertical.admission.Sizer;
import dev.trimtab.scaler.vertical.recommender.Advisor;
import dev.trimtab.scaler.vertical.spec.Recommendation;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.spec.VpaStatus;
import dev.trimtab.scaler.vertical.target.Targets;
import dev.trimtab.tools.report.read.ClusterReading;
import dev.trimtab.tools.report.read.HistorySteps;
import dev.trimtab.tools.report.read.RunningWorkload;
import dev.trimtab.tools.report.read.WorkloadHistory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Sizes a workload as a VPA would, through the production recommender and admission's caps. */
public final class WorkloadSizer {
    private final ClusterReading cluster;
    private final Map<String, PricedNode> nodes;
    private final HistorySteps steps;
    private final Duration historyToShrink;
    private final Sizer sizer;

    public WorkloadSizer(
            ClusterReading cluster, Map<String, PricedNode> nodes, HistorySteps steps, Duration historyToShrink) {
        this.cluster = cluster;
        this.nodes = nodes;
        this.steps = steps;
        this.historyToShrink = historyToShrink;
        ClusterView view = cluster.view();
        sizer = new Sizer(
                new Sizer.Config(true, null, historyToShrink),
                view,
                new Targets(view, new Table<>(), _ -> Optional.empty(), ""),
                new NodeSizes(view, List::of),
                Vpa.DEFAULT_RECOMMENDER);
    }

    public WorkloadAdvice advise(WorkloadHistory history) {
        RunningWorkload workload = history.workload();
        Pod sample = workload.sample();
        List<Container> containers = sample.spec().running();
        Advisor advisor = history.advisor();
        Set<String> killed = countKills(history);
        advisor.restoreUse(containers.stream()
                .collect(Collectors.toMap(
                        Container::name,
                        container -> history.use(container.name()).use().cpuMillis())));
        Advisor.Advice advice = advisor.advise(history.vpa(), null, workload.pods(), cluster.time());

        Set<String> shrinkable = containers.stream()
                .map(Container::name)
                .filter(name -> history.origin() != WorkloadHistory.Origin.SAMPLING
                        && advisor.history().covered(name).compareTo(historyToShrink) >= 0)
                .collect(Collectors.toSet());
        Vpa vpa = history.vpa()
                .withShrinkable(shrinkable)
                .withStatus(VpaStatus.NONE.with(forAPatch(advice.recommendation(), sample.spec(), killed, shrinkable)));
        PodSpec sized = withoutLowerLimits(sizer.resized(vpa, sample, sample).spec(), sample);
        List<Pod> after = podsAfter(workload, sized, replicasAfter(history, sized));

        double cost = cost(workload.pods(), workload);
        Ref ref = workload.ref();
        SavingsReport.WorkloadRow row = new SavingsReport.WorkloadRow(
                ref.key().namespace(),
                ref.kind(),
                ref.key().name(),
                workload.pods().size(),
                after.size(),
                SavingsReport.monthly(cost),
                SavingsReport.monthly(cost - cost(after, workload)),
                Ascii.toLowerCase(history.origin().name()),
                Objects.toString(advice.replicaScaler(), ""),
                containers.stream()
                        .map(container -> new SavingsReport.ContainerRow(
                                container.name(),
                                SavingsReport.amounts(container.requests()),
                                SavingsReport.amounts(
                                        history.use(container.name()).use()),
                                SavingsReport.amounts(sized.container(container.name())
                                        .orElseThrow()
                                        .requests()),
                                (double) advisor.history()
                                                .covered(container.name())
                                                .toMinutes()
                                        / 60,
                                !shrinkable.contains(container.name())))
                        .toList(),
                cluster.view()
                        .workload(ref.id())
                        .map(declared -> SizePatch.command(declared, sample.spec(), sized))
                        .orElse(""));
        return new WorkloadAdvice(
                history,
                sized,
                after,
                row,
                Risks.of(
                        history,
                        killed,
                        Optional.ofNullable(cluster.autoscalers().get(ref.id()))));
    }

    /** Returns the containers that ran out of memory. A pod's status shows a kill long after it, at the limit that it still has. */
    private Set<String> countKills(WorkloadHistory history) {
        Set<String> killed = new HashSet<>();
        for (Pod pod : history.workload().pods()) {
            for (Container container : pod.spec().running()) {
                pod.status()
                        .container(container.name())
                        .map(PodStatus.ContainerStatus::ended)
                        .filter(ended ->
                                ended.outOfMemory() && ended.finishedAt().isAfter(steps.start()))
                        .ifPresent(_ -> {
                            killed.add(container.name());
                            history.advisor()
                                    .history()
                                    .addOutOfMemory(
                                            cluster.time(),
                                            pod.uid(),
                                            container.name(),
                                            container
                                                    .requests()
                                                    .max(container.limits())
                                                    .memoryBytes());
                        });
            }
        }
        history.workload().sample().spec().running().stream()
                .map(Container::name)
                .filter(name -> history.use(name).outOfMemory())
                .forEach(killed::add);
        return killed;
    }

    /** A patch has no VPA behind it that would answer the next OOM kill, so a container that has had one keeps its memory. */
    private static Recommendation forAPatch(
            Recommendation recommendation, PodSpec spec, Set<String> killed, Set<String> shrinkable) {
        return new Recommendation(Maps.transformEntries(recommendation.containers(), (name, advice) -> {
            Resources requests = spec.container(name).map(Container::requests).orElse(Resources.NONE);
            UnaryOperator<Quantity> cpu =
                    amount -> shrinkable.contains(name) ? amount : amount.max(requests.orZero(Resources.CPU));
            UnaryOperator<Quantity> memory = amount -> shrinkable.contains(name) && !killed.contains(name)
                    ? amount.roundedUpToMebibytes()
                    : amount.roundedUpToMebibytes().max(requests.orZero(Resources.MEMORY));
            return advice.map(Resources.CPU, cpu)
                    .map(
                            Resources.MEMORY,
                            amount -> amount.compareTo(requests.orZero(Resources.MEMORY)) == 0
                                    ? amount
                                    : memory.apply(amount));
        }));
    }

    /** For the same reason limits only rise, unless a LimitRange ties them to the requests. */
    private PodSpec withoutLowerLimits(PodSpec sized, Pod sample) {
        PodSpec kept = sized.withRunning(sized.running().stream()
                .map(container -> container.withResources(
                        container.requests(),
                        container
                                .limits()
                                .max(sample.spec()
                                        .container(container.name())
                                        .orElseThrow()
                                        .limits())))
                .toList());
        return LimitRanges.in(cluster.view(), sample.key().namespace())
                        .refusal(kept)
                        .isEmpty()
                ? kept
                : sized;
    }

    /** Under a Utilization target, another CPU request leads to another number of pods. */
    private int replicasAfter(WorkloadHistory history, PodSpec sized) {
        RunningWorkload workload = history.workload();
        int now = workload.pods().size();
        DeclaredAutoscaler declared = cluster.autoscalers().get(workload.ref().id());
        if (declared == null || now == 0) {
            return now;
        }
        ReplicaTargets.Target target = declared.replicaTarget();
        return target.utilizations().stream()
                .filter(each -> each.resource().equals(Resources.CPU)
                        && cpu(sized, each) != cpu(workload.sample().spec(), each)
                        && cpu(sized, each) > 0)
                .flatMapToInt(each -> history.demand(each.container(), steps.count() - 1).stream()
                        .mapToInt(demand -> Math.clamp(
                                Math.ceilDiv(100 * demand, each.percent() * cpu(sized, each)),
                                Math.max(1, target.minReplicas()),
                                target.maxReplicas())))
                .max()
                .orElse(now);
    }

    private static long cpu(PodSpec spec, ReplicaTargets.Utilization target) {
        return spec.running().stream()
                .filter(container ->
                        target.container().isEmpty() || target.container().equals(container.name()))
                .mapToLong(container -> container.requests().cpuMillis())
                .sum();
    }

    private static List<Pod> podsAfter(RunningWorkload workload, PodSpec sized, int count) {
        IdentityHashMap<PodSpec, PodSpec> resized = new IdentityHashMap<>();
        List<Pod> pods = new ArrayList<>();
        for (Pod pod : Iterables.limit(workload.pods(), count)) {
            PodSpec spec = resized.computeIfAbsent(
                    pod.spec(),
                    old -> old.withRunning(old.running().stream()
                            .map(container -> sized.container(container.name())
                                    .map(wanted -> container.withResources(wanted.requests(), wanted.limits()))
                                    .orElse(container))
                            .toList()));
            pods.add(pod.withSpec(spec).withStatus(PodStatus.NEW));
        }
        while (pods.size() < count) {
            Pod sample = workload.sample();
            pods.add(new Pod(
                    new Key(
                            sample.key().namespace(),
                            workload.ref().key().name() + " (replica " + (pods.size() + 1) + ")"),
                    "",
                    sample.created(),
                    null,
                    sample.labels(),
                    Map.of(),
                    sample.owner(),
                    "",
                    sized,
                    PodStatus.NEW));
        }
        return pods;
    }

    /** For an hour. A pod that is yet to come is priced as if on the sample's node, and one that waits now costs nothing. */
    private double cost(List<Pod> pods, RunningWorkload workload) {
        return pods.stream()
                .filter(pod -> pod.bound() || pod.uid().isEmpty())
                .mapToDouble(pod -> {
                    PricedNode node = nodes.get(
                            pod.bound() ? pod.nodeName() : workload.sample().nodeName());
                    return node == null ? Price.worthWithGpus(pod.requests()) : node.costOf(pod.requests());
                })
                .sum();
    }
}
