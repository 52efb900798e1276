package dev.trimtab.scaler.horizontal;

import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.core.model.metric.Metric;
import dev.trimtab.platform.cluster.Broadcast;
import dev.trimtab.platform.cluster.Change;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Source;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.platform.context.ScalerController;
import dev.trimtab.platform.incumbent.HpaController;
import dev.trimtab.platform.incumbent.HpaStatusWriters;
import dev.trimtab.platform.pipeline.Pace;
import dev.trimtab.platform.pipeline.Pipelines;
import dev.trimtab.scaler.horizontal.live.Adapters;
import dev.trimtab.scaler.horizontal.live.Autoscalers;
import dev.trimtab.scaler.horizontal.live.HorizontalMetrics;
import dev.trimtab.scaler.horizontal.live.HorizontalPass;
import dev.trimtab.scaler.horizontal.live.MetricFetches;
import dev.trimtab.scaler.horizontal.live.Queries;
import dev.trimtab.scaler.horizontal.live.Scales;
import dev.trimtab.scaler.horizontal.live.StatusWriter;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import dev.trimtab.scaler.horizontal.spec.DeclaredAutoscaler;
import dev.trimtab.scaler.horizontal.spec.HorizontalConfig;
import io.smallrye.mutiny.Multi;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Evaluates each autoscaler when a sample arrives, and when it or its target changes. */
public final class HorizontalController implements ScalerController {
    /**
     * How the live scaler runs.
     *
     * @param ownHpas whether to act on {@code autoscaling/v2} HPAs too
     * @param concurrency how many autoscalers of one namespace are evaluated at once
     */
    public record Config(HorizontalConfig policy, boolean ownHpas, int concurrency, Queries.Config queries) {}

    private final ScalerContext context;
    private final Config config;
    private final Autoscalers autoscalers;
    private final Informer<Pod> pods;
    private final List<Informer<Workload>> workloads;

    public HorizontalController(ScalerContext context, Config config) {
        this.context = context;
        this.config = config;
        this.autoscalers = watchAutoscalers(context);
        this.pods = context.cluster().pods();
        this.workloads =
                WorkloadKind.SCALABLE.stream().map(context.cluster()::workloads).toList();
    }

    /** For a process without this scaler: it only tells the vertical one how replicas are scaled. */
    public static ScalerController replicaTargetsOnly(ScalerContext context) {
        watchAutoscalers(context);
        return () -> {};
    }

    @Override
    public void lead() {
        Cluster cluster = context.cluster();
        Duration syncPeriod = config.policy().syncPeriod();
        HorizontalPass.Parts parts = new HorizontalPass.Parts(
                new HorizontalScaler(
                        config.policy(),
                        cluster.view(),
                        context.coordination().brakes(),
                        context.coordination().outcomes(),
                        autoscalers::targeting),
                new Scales(cluster, context.writes()),
                fetches(syncPeriod),
                () -> context.usage().requireCurrent(context.pipelines().workers()),
                new HorizontalMetrics(context.metrics()),
                context.coordination().expectations(),
                context.journal(),
                syncPeriod,
                context.config().metricsInterval());
        context.warnOfUnreadable(Scaler.HORIZONTAL, autoscalers.scalers());
        context.warnOfUnreadable(Scaler.HORIZONTAL, autoscalers.hpas());
        scale(autoscalers.scalers(), Optional::empty, parts);
        if (config.ownHpas() || observing()) {
            scale(autoscalers.hpas(), otherController(), parts);
        }
    }

    private MetricFetches fetches(Duration syncPeriod) {
        Adapters adapters = new Adapters(context.cluster(), context.clock());
        Queries queries = new Queries(config.queries(), syncPeriod, context.clock());
        return new MetricFetches(
                (metric, namespace, podSelector) -> switch (metric) {
                    case Metric.Adapted adapted -> adapters.read(adapted, namespace, podSelector);
                    case Metric.OfQuery query -> queries.read(query, namespace);
                },
                syncPeriod);
    }

    private static Autoscalers watchAutoscalers(ScalerContext context) {
        Autoscalers autoscalers = new Autoscalers(context.cluster());
        context.coordination().provideReplicaTargets(autoscalers);
        return autoscalers;
    }

    private void scale(Informer<DeclaredAutoscaler> informer, Source otherController, HorizontalPass.Parts parts) {
        Pipelines pipelines = context.pipelines();
        String kind = informer.kind().kind();
        StatusWriter status = new StatusWriter(informer, context.writes(), parts.journal(), parts.syncPeriod());
        HorizontalPass pass = new HorizontalPass(parts, informer, status);
        context.usage().neededWhile(() -> readingUsage(informer).findAny().isPresent());

        pass.statusDue()
                .plug(pipelines.debounce(Pace.AT_ONCE))
                .plug(pipelines
                        .passes(Scaler.HORIZONTAL, kind + " status writer")
                        .perNamespace(2, Key::namespace, status))
                .subscribe()
                .withSubscriber(pipelines.untilClosed());

        Pipelines.merge(
                        pass.arrivals(),
                        each(context.usage()
                                .polls()
                                .map(_ -> readingUsage(informer).toList())),
                        edits(kind, autoscalers.hpas()),
                        edits(kind, autoscalers.scalers()),
                        rescales(kind, parts.scales()),
                        informer.present())
                .plug(pipelines.debounce(Pace.AT_ONCE))
                .plug(pipelines
                        .passes(Scaler.HORIZONTAL, kind + " controller")
                        .needing(informer, autoscalers.hpas(), pods, otherController, Source.all(workloads))
                        .perNamespace(config.concurrency(), Key::namespace, pass))
                .subscribe()
                .withSubscriber(pipelines.untilClosed());
    }

    /** What HPAs wait for. An observer runs beside that controller on purpose. */
    private Source otherController() {
        if (observing()) {
            return Optional::empty;
        }
        HpaController other = new HpaController(
                context.cluster().watch(HpaStatusWriters.QUERY, HpaStatusWriters::read),
                context.writes(),
                config.policy().syncPeriod());
        context.reportStandingDown(
                Scaler.HORIZONTAL, () -> other.check(context.clock().instant()));
        return other;
    }

    /** The autoscaler that changed, and those that share or shared its target. */
    private Multi<Key> edits(String kind, Informer<DeclaredAutoscaler> source) {
        return each(source.changes()
                .filter(this::matters)
                .map(change -> Stream.concat(
                                source.kind().kind().equals(kind) ? Stream.of(change.key()) : Stream.empty(),
                                change.versions()
                                        .flatMap(it ->
                                                targeting(kind, it.autoscaler().target())))
                        .distinct()
                        .toList()));
    }

    /** The autoscalers whose target somebody else has scaled. */
    private Multi<Key> rescales(String kind, Scales scales) {
        return Broadcast.merged(workloads.stream()
                .map(source -> each(source.changes()
                        .filter(change -> change.alters(Workload::replicas))
                        .map(change -> {
                            List<Key> keys =
                                    targeting(kind, change.latest().ref()).toList();
                            return keys.isEmpty() || scales.isEcho(change.latest()) ? List.<Key>of() : keys;
                        })))
                .toList());
    }

    /** Our own status writes need no pass. An observer follows the other controller's. */
    private boolean matters(Change<DeclaredAutoscaler> change) {
        DeclaredAutoscaler before = change.before();
        DeclaredAutoscaler after = change.after();
        return before == null
                || after == null
                || !after.sameSpec(before)
                || (observing() && change.alters(it -> it.autoscaler().status().desiredReplicas()));
    }

    private boolean observing() {
        return context.journal().observing(Scaler.HORIZONTAL);
    }

    private Stream<Key> targeting(String kind, Ref target) {
        return autoscalers.targeting(target.id()).stream()
                .map(Autoscaler::ref)
                .filter(ref -> ref.kind().equals(kind))
                .map(Ref::key);
    }

    private static Multi<Key> each(Multi<List<Key>> batches) {
        return batches.onOverflow().bufferUnconditionally().onItem().transformToIterable(keys -> keys);
    }

    private static Stream<Key> readingUsage(Informer<DeclaredAutoscaler> informer) {
        return informer.all().stream()
                .map(DeclaredAutoscaler::autoscaler)
                .filter(Autoscaler::readsUsage)
                .map(autoscaler -> autoscaler.ref().key());
    }
}
