package dev.trimtab.tools.report.read;

import com.google.common.collect.Maps;
import dev.trimtab.core.coordination.DemandHistory;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodUsage;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.prometheus.Prometheus;
import dev.trimtab.scaler.horizontal.spec.DeclaredAutoscaler;
import dev.trimtab.scaler.vertical.live.StoredCheckpoint;
import dev.trimtab.scaler.vertical.recommender.Advisor;
import dev.trimtab.scaler.vertical.recommender.OomKills;
import dev.trimtab.scaler.vertical.recommender.RecommenderConfig;
import dev.trimtab.scaler.vertical.spec.ResourcePolicy;
import dev.trimtab.scaler.vertical.spec.UpdateMode;
import dev.trimtab.scaler.vertical.spec.UpdatePolicy;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.spec.VpaStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;

/** One workload's past, gathered in the production recommender. For one thread at a time. */
public final class WorkloadHistory {
    /** In the order in which they are tried. */
    public enum Origin {
        PROMETHEUS,
        CHECKPOINTS,
        SAMPLING,
        NONE
    }

    private final RunningWorkload workload;
    private final Vpa vpa;
    private final Advisor advisor;
    private final Map<String, ContainerUse> containers = new TreeMap<>();
    private Origin origin = Origin.NONE;

    /** A workload's own VPA gives the bounds. */
    public WorkloadHistory(RunningWorkload workload, ClusterReading cluster, RecommenderConfig config) {
        this.workload = workload;
        Optional<Vpa> own =
                Optional.ofNullable(cluster.vpas().get(workload.ref().id()));
        vpa = new Vpa(
                own.map(Vpa::ref).orElseGet(() -> Kind.VPA.ref(Key.clusterWide(""), "")),
                "",
                0,
                cluster.time(),
                workload.ref(),
                Vpa.DEFAULT_RECOMMENDER,
                UpdatePolicy.of(UpdateMode.INITIAL),
                own.map(Vpa::resources).orElse(ResourcePolicy.NONE),
                null,
                own.map(Vpa::wholeCores).orElse(Set.of()),
                Set.of(),
                false,
                own.map(Vpa::status).orElse(VpaStatus.NONE));
        advisor = new Advisor(
                new Advisor.Context(
                        config,
                        Duration.ofMinutes(1),
                        cluster.view(),
                        new OomKills(),
                        target -> Optional.ofNullable(cluster.autoscalers().get(target))
                                .map(DeclaredAutoscaler::replicaTarget)),
                vpa);
    }

    public RunningWorkload workload() {
        return workload;
    }

    /** One that would size its new pods. */
    public Vpa vpa() {
        return vpa;
    }

    public Advisor advisor() {
        return advisor;
    }

    public Origin origin() {
        return origin;
    }

    public ContainerUse use(String container) {
        return containers.computeIfAbsent(container, _ -> new ContainerUse(0));
    }

    /** Of a container, or of all for the empty name; empty where no pod was measured. */
    public OptionalLong demand(String scope, int step) {
        List<ContainerUse> measured = containers.entrySet().stream()
                .filter(entry -> scope.isEmpty() || scope.equals(entry.getKey()))
                .map(Map.Entry::getValue)
                .filter(use -> use.recorded() && use.pods(step) > 0)
                .toList();
        return measured.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(Math.round(measured.stream()
                        .mapToDouble(use -> use.totalMillicores(step))
                        .sum()));
    }

    public void restoreCheckpoints(ClusterReading cluster) {
        List<StoredCheckpoint> stored = cluster.checkpointsByVpa().get(vpa.key());
        stored.forEach(checkpoint -> checkpoint.restoreTo(advisor, cluster.time()));
        origin = stored.isEmpty() ? origin : Origin.CHECKPOINTS;
    }

    /** A pod's series of CPU in cores, or of memory in bytes. Containers that the workload no longer has are left out. */
    void addRecorded(
            String pod, String container, boolean cpu, List<Prometheus.TimeSeries.Sample> samples, HistorySteps steps) {
        if (workload.sample().spec().container(container).isEmpty()) {
            return;
        }
        origin = Origin.PROMETHEUS;
        ContainerUse use = containers.computeIfAbsent(container, _ -> new ContainerUse(steps.count()));
        for (Prometheus.TimeSeries.Sample sample : samples) {
            long amount = Math.round(sample.value() * (cpu ? 1000 : 1));
            if (amount >= 0
                    && advisor.history().add(sample.time(), pod, container, cpu ? amount : -1, cpu ? -1 : amount)) {
                if (cpu) {
                    use.addCpu(steps.indexOf(sample.time()), amount);
                } else {
                    use.addMemory(steps.indexOf(sample.time()), amount);
                }
            }
        }
    }

    /** Once all series have been added. */
    void deriveDemand(HistorySteps steps) {
        advisor.restoreDemand(Maps.toMap(advisor.demandScopes(vpa), scope -> {
            DemandHistory history = new DemandHistory();
            for (int step = 0; step < steps.count(); step++) {
                Instant time = steps.time(step);
                demand(scope, step).ifPresent(millis -> history.add(time, millis, steps.step()));
            }
            return history;
        }));
    }

    /** Beside checkpoints a sample only shows the use, since they hold it already. */
    void addSample(Pod pod, PodUsage sample) {
        for (PodUsage.ContainerUsage used : sample.containers()) {
            if (pod.spec().container(used.name()).isPresent()) {
                if (origin != Origin.CHECKPOINTS) {
                    origin = Origin.SAMPLING;
                    advisor.history()
                            .add(sample.timestamp(), pod.uid(), used.name(), used.cpuMillis(), used.memoryBytes());
                }
                if (used.cpuMillis() >= 0) {
                    use(used.name()).addCpu(0, used.cpuMillis());
                }
                use(used.name()).addMemory(0, used.memoryBytes());
            }
        }
    }
}
