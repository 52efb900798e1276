package dev.trimtab.horizontal.live;

import dev.trimtab.actuation.Writes;
import dev.trimtab.cluster.Change;
import dev.trimtab.cluster.Cluster;
import dev.trimtab.cluster.Informer;
import dev.trimtab.cluster.Source;
import dev.trimtab.cluster.UsagePoller;
import dev.trimtab.coordination.Coordination;
import dev.trimtab.decision.Scaler;
import dev.trimtab.horizontal.Autoscaler;
import dev.trimtab.horizontal.HorizontalConfig;
import dev.trimtab.horizontal.HorizontalPolicy;
import dev.trimtab.horizontal.Scale;
import dev.trimtab.model.Key;
import dev.trimtab.model.Pod;
import dev.trimtab.model.Ref;
import dev.trimtab.model.Workload;
import dev.trimtab.pipeline.Pipeline;
import dev.trimtab.pipeline.Pipelines;
import dev.trimtab.reporting.Journal;
import io.micrometer.core.instrument.MeterRegistry;
import io.smallrye.mutiny.Multi;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says when each autoscaler is evaluated: when a sample arrives, and when it or its target changes. */
public final class HorizontalPipelines {
    /**
     * How the live scaler runs.
     *
     * @param ownHpas whether to act on {@code autoscaling/v2} HPAs too
     * @param concurrency how many autoscalers of one namespace are evaluated at once
     */
    public record Config(HorizontalConfig policy, boolean ownHpas, int concurrency) {}

    private final Config config;
    private final Autoscalers autoscalers;
    private final Cluster cluster;
    private final UsagePoller usage;
    private final Informer<Pod> pods;
    private final List<Informer<Workload>> workloads;

    /** Starts the watches, so that a standby has them ready. */
    public HorizontalPipelines(Config config, Autoscalers autoscalers, Cluster cluster, UsagePoller usage) {
        this.config = config;
        this.autoscalers = autoscalers;
        this.cluster = cluster;
        this.usage = usage;
        this.pods = cluster.pods();
        this.workloads = Scale.BUILT_IN.stream().map(cluster::workloads).toList();
    }

    public Config config() {
        return config;
    }

    /** HPAs are left alone while {@code otherController} waits. */
    public void start(
            Source otherController,
            Pipelines pipelines,
            Writes writes,
            Journal journal,
            Coordination coordination,
            MeterRegistry metrics,
            Duration pollInterval,
            InstantSource clock) {
        Duration syncPeriod = config.policy().syncPeriod();
        HorizontalPass.Parts parts = new HorizontalPass.Parts(
                new HorizontalPolicy(
                        config.policy(),
                        cluster.view(),
                        coordination.brakes(),
                        coordination.outcomes(),
                        autoscalers::targeting),
                new Scales(cluster, writes),
                new Feeds(new Adapters(cluster, clock)::read, syncPeriod),
                () -> usage.requireCurrent(pipelines.workers()),
                new HorizontalMetrics(metrics),
                journal,
                syncPeriod,
                pollInterval);
        start(autoscalers.scalers(), Optional::empty, parts, pipelines, writes);
        if (config.ownHpas() || journal.observing(Scaler.HORIZONTAL)) {
            start(autoscalers.hpas(), otherController, parts, pipelines, writes);
        }
    }

    private void start(
            Informer<Declared> informer,
            Source otherController,
            HorizontalPass.Parts parts,
            Pipelines pipelines,
            Writes writes) {
        String kind = informer.kind().kind();
        StatusWriter status = new StatusWriter(informer, writes, parts.journal(), parts.syncPeriod());
        HorizontalPass pass = new HorizontalPass(parts, informer, status);
        pipelines
                .<Key>of(Scaler.HORIZONTAL, kind + " status writer")
                .on(pass.statusDue())
                .concurrencyPerNamespace(2, Key::namespace)
                .start(status);

        Pipelines.Builder<Key> builder = pipelines
                .<Key>of(Scaler.HORIZONTAL, kind + " controller")
                .needs(List.of(informer, autoscalers.hpas(), pods, otherController))
                .needs(workloads)
                .concurrencyPerNamespace(config.concurrency(), Key::namespace)
                .on(pass.arrivals())
                .on(each(usage.polls().map(_ -> readingUsage(informer).toList())));
        for (Informer<Declared> source : List.of(autoscalers.hpas(), autoscalers.scalers())) {
            builder.on(each(source.changes()
                    .filter(change -> matters(change, parts.journal().observing(Scaler.HORIZONTAL)))
                    .map(change -> affected(kind, source, change))));
        }
        for (Informer<Workload> source : workloads) {
            builder.on(each(source.changes()
                    .filter(HorizontalPipelines::rescaled)
                    .map(change -> {
                        List<Key> keys = targeting(kind, change.latest().ref()).toList();
                        return keys.isEmpty() || parts.scales().isEcho(change.latest()) ? List.of() : keys;
                    })));
        }
        Pipeline<Key> pipeline = builder.start(pass);
        usage.neededWhile(() -> readingUsage(informer).findAny().isPresent());
        informer.table().keys().forEach(pipeline::trigger);
    }

    private static Multi<Key> each(Multi<List<Key>> batches) {
        return batches.onOverflow().bufferUnconditionally().onItem().transformToIterable(keys -> keys);
    }

    private static Stream<Key> readingUsage(Informer<Declared> informer) {
        return informer.all().stream()
                .map(Declared::autoscaler)
                .filter(Autoscaler::readsUsage)
                .map(autoscaler -> autoscaler.ref().key());
    }

    /** Our own status writes are no news. An observer follows the other controller's. */
    private static boolean matters(Change<Declared> change, boolean observing) {
        Declared before = change.before();
        Declared after = change.after();
        return before == null
                || after == null
                || !after.sameSpec(before)
                || (observing
                        && before.autoscaler().status().desiredReplicas()
                                != after.autoscaler().status().desiredReplicas());
    }

    /** The autoscaler that changed, and those that share or shared its target. */
    private List<Key> affected(String kind, Informer<Declared> source, Change<Declared> change) {
        return Stream.concat(
                        source.kind().kind().equals(kind) ? Stream.of(change.key()) : Stream.empty(),
                        Stream.concat(Stream.ofNullable(change.before()), Stream.ofNullable(change.after()))
                                .flatMap(it -> targeting(kind, it.autoscaler().target())))
                .distinct()
                .toList();
    }

    private static boolean rescaled(Change<Workload> change) {
        Workload before = change.before();
        Workload after = change.after();
        return before == null || after == null || before.replicas() != after.replicas();
    }

    private Stream<Key> targeting(String kind, Ref target) {
        return autoscalers.targeting(target.id()).stream()
                .map(Autoscaler::ref)
                .filter(ref -> ref.kind().equals(kind))
                .map(Ref::key);
    }
}
