package dev.trimtab.scaler.vertical;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Usage;
import dev.trimtab.platform.cluster.Broadcast;
import dev.trimtab.platform.cluster.Change;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Source;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.platform.context.ScalerController;
import dev.trimtab.platform.pipeline.Pace;
import dev.trimtab.platform.pipeline.Pipelines;
import dev.trimtab.platform.threads.Pulse;
import dev.trimtab.scaler.vertical.live.CheckpointSweeper;
import dev.trimtab.scaler.vertical.live.Checkpoints;
import dev.trimtab.scaler.vertical.live.HistoryStore;
import dev.trimtab.scaler.vertical.live.KillWatch;
import dev.trimtab.scaler.vertical.live.LabelPasses;
import dev.trimtab.scaler.vertical.live.MemoryEviction;
import dev.trimtab.scaler.vertical.live.PrometheusHistory;
import dev.trimtab.scaler.vertical.live.Reviews;
import dev.trimtab.scaler.vertical.live.StoredCheckpoint;
import dev.trimtab.scaler.vertical.live.VerticalLiveConfig;
import dev.trimtab.scaler.vertical.live.VerticalMetrics;
import dev.trimtab.scaler.vertical.live.VerticalWatches;
import dev.trimtab.scaler.vertical.live.VpaPasses;
import dev.trimtab.scaler.vertical.live.WebhookRegistration;
import dev.trimtab.scaler.vertical.live.WebhookRoute;
import dev.trimtab.scaler.vertical.live.WriteSchedule;
import dev.trimtab.scaler.vertical.recommender.Advisor;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.target.Targets;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Every replica answers the webhook. The leader, or an observer, also recommends and updates. */
public final class VerticalController implements ScalerController {
    private static final Logger LOG = Logger.getLogger(VerticalController.class);
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Duration LONGEST_FINAL_SAVE = Duration.ofSeconds(17);
    private static final int VPAS_AT_ONCE = 4;

    /** What can hold every VPA at once, and changes with time rather than with an event. */
    private record ClusterConditions(
            Optional<String> standingDown,
            Optional<CommonReason> brake,
            boolean webhookReady,
            boolean othersAddNodes) {}

    private final ScalerContext context;
    private final Pipelines pipelines;
    private final VerticalConfig config;
    private final VerticalLiveConfig live;
    private final VerticalWatches watches;
    private final Informer<Vpa> vpas;
    private final VerticalMetrics metrics;
    private volatile @Nullable VpaPasses leading;

    public VerticalController(ScalerContext context, VerticalConfig config, VerticalLiveConfig live) {
        this.context = context;
        this.pipelines = context.pipelines();
        this.config = config;
        this.live = live;
        this.watches = new VerticalWatches(context, config, live);
        this.vpas = watches.vpas();
        this.metrics = new VerticalMetrics(context.metrics());
        readCustomOwners();
        if (context.config().acts(Scaler.VERTICAL)) {
            admit();
        }
    }

    /** Without the CRD there is nothing to wait for. */
    @Override
    public Optional<String> notServing() {
        return vpas.absent() ? Optional.empty() : vpas.waitingFor().or(watches.caches()::waitingFor);
    }

    @Override
    public void lead() {
        followLabels();
        PrometheusHistory.Config prometheus = live.prometheus();
        size(
                prometheus == null
                        ? checkpoints()
                        : new PrometheusHistory(
                                prometheus,
                                context.cluster().view(),
                                watches.scaler().targets()));
        watches.registration().ifPresent(this::keepRegistered);
        context.usage()
                .neededWhile(
                        this::readsUsage,
                        () -> !watches.vpasWhose(advisor ->
                                        advisor.wantsPoll(context.clock().instant()))
                                .isEmpty());
        context.cluster().pods().listen(change -> {
            if (change.after() == null) {
                context.journal().forget(change.latest().ref().id());
            }
        });
        context.timers().every("vertical metrics", SECOND.multipliedBy(5), metrics::sum);
        context.warnOfUnreadable(Scaler.VERTICAL, vpas);
        context.reportStandingDown(Scaler.VERTICAL, watches::standingDown);
    }

    @Override
    public void stop() {
        Optional.ofNullable(leading).ifPresent(passes -> passes.saveAll(context.clock(), LONGEST_FINAL_SAVE));
    }

    private void admit() {
        Reviews reviews = new Reviews(
                watches.scaler(),
                live.gates(),
                () -> notServing().isEmpty() && watches.standingDown().isEmpty(),
                context.clock(),
                (kind, failure) ->
                        LOG.warnf("A %s was admitted as it came, because its review failed: %s", kind, failure));
        new WebhookRoute(reviews, context.journal()::record, metrics)
                .addTo(context.https().get().router());
    }

    private void readCustomOwners() {
        Pipelines.merge(
                        vpas.keys(),
                        watches.workloadChanges(
                                workload -> workload.owner() != null && !Targets.builtIn(workload.owner())),
                        watches.customOwnerChanges())
                .plug(pipelines.debounce(Pace.AT_ONCE))
                .plug(pipelines
                        .passes(Scaler.VERTICAL, "reader of custom owners")
                        .needing(vpas, watches.caches())
                        .perNamespace(1, Key::namespace, watches::readCustomOwners))
                .subscribe()
                .withSubscriber(pipelines.untilClosed());
    }

    private void followLabels() {
        LabelPasses passes = new LabelPasses(context, live, config.recommenderName(), vpas);
        passes.due()
                .plug(pipelines.debounce(Pace.debounced(Duration.ofMillis(200), SECOND)))
                .plug(pipelines
                        .passes(Scaler.VERTICAL, "maker of VPAs")
                        .needing(vpas, watches.caches(), context.cluster().namespaces())
                        .stuckAfter(Pulse.LONG)
                        .perNamespace(
                                1,
                                Function.identity(),
                                (String namespace, Instant now) -> passes.run(namespace, watches.standingDown(), now)))
                .subscribe()
                .withSubscriber(pipelines.untilClosed());
    }

    private void size(HistoryStore store) {
        Cluster cluster = context.cluster();
        KillWatch kills = new KillWatch(watches.scaler(), cluster.pods(), context.clock());
        VpaPasses passes = new VpaPasses(
                watches.scaler(),
                vpas,
                store,
                config.recommenderInterval(),
                new VpaPasses.Doors(
                        cluster.view(), context.writes(), context.coordination().brakes(), context.journal(), metrics),
                watches::standingDown);
        leading = passes;
        context.dashboard().drawRecommendationsFrom(passes::targetsOf);

        Pipelines.merge(
                        vpas.keys(),
                        store.arrivals(),
                        watches.vpasAbove(
                                vpas.changes().map(change -> change.latest().target())),
                        watches.vpasOf(cluster.pods().changes().map(Change::latest)),
                        watches.vpasOf(kills.victims()),
                        watches.workloadChanges(_ -> true),
                        watches.customOwnerChanges(),
                        samples(),
                        conditionChanges(),
                        unblocked(passes, cluster.budgets(), CommonReason.POD_DISRUPTION_BUDGET),
                        unblocked(passes, cluster.quotas(), VerticalReason.QUOTA_EXCEEDED),
                        unblocked(passes, cluster.limitRanges(), VerticalReason.REPLACEMENT_REFUSED),
                        unblocked(passes, cluster.nodes(), VerticalReason.NO_ROOM))
                .plug(pipelines.debounce(Pace.debounced(Duration.ofMillis(50), Duration.ofMillis(500))
                        .atLeastEvery(longestWithoutPass())))
                .plug(pipelines
                        .passes(Scaler.VERTICAL, "sizing of pods")
                        // Every cache counts: before the HPAs are known, a workload under one would be sized as if it
                        // had none.
                        .needing(vpas, store, watches.caches(), cluster.budgets(), cluster::waitingFor)
                        .perNamespace(VPAS_AT_ONCE, Key::namespace, (Key key, Instant now) -> {
                            pollForFirstVpa();
                            return passes.run(key, now);
                        }))
                .subscribe()
                .withSubscriber(pipelines.untilClosed());

        kills.start(cluster.watch(MemoryEviction.QUERY.in(live.onlyNamespace()), MemoryEviction::read));
    }

    /** Each interval's sample brings a pass. A timer of the same length would race it, and so double the passes. */
    private Duration longestWithoutPass() {
        Duration sampling = config.recommenderInterval();
        Duration updating = config.updater().interval();
        return updating.compareTo(sampling) < 0
                ? updating
                : sampling.multipliedBy(5).dividedBy(4);
    }

    private void keepRegistered(WebhookRegistration registration) {
        Pipelines.merge(registration.triggers())
                .plug(pipelines.debounce(
                        Pace.debounced(Duration.ofMillis(100), SECOND).atLeastEvery(SECOND.multipliedBy(10))))
                .plug(pipelines
                        .passes(Scaler.VERTICAL, "webhook's registration")
                        .needing(Source.all(registration.needs()), vpas, watches.caches())
                        .atOnce(
                                1,
                                (_, now) -> registration.reconcile(
                                        context.coordination().nodeShapes().addable(), now)))
                .subscribe()
                .withSubscriber(pipelines.untilClosed());
    }

    private HistoryStore checkpoints() {
        Informer<StoredCheckpoint> stored =
                context.cluster().watch(live.scoped(Kind.VPA_CHECKPOINT), StoredCheckpoint::read);
        CheckpointSweeper sweeper = new CheckpointSweeper(
                stored,
                vpas,
                context.cluster().api(),
                context.writes().background(),
                context.journal(),
                () -> watches.standingDown().isPresent()
                        || context.coordination().brakes().engaged().isPresent());
        context.warnOfUnreadable(Scaler.VERTICAL, stored);
        context.timers()
                .every(
                        "checkpoint sweep",
                        live.sweepInterval(),
                        () -> sweeper.sweep(context.clock().instant()));
        return new Checkpoints(stored);
    }

    private Multi<Key> samples() {
        return context.usage()
                .polls()
                .invoke(metrics::polled)
                .onItem()
                .transformToUniAndMerge(this::afterReplicas)
                .onItem()
                .transformToIterable(_ -> watches.vpasWhose(Advisor::sampleDue));
    }

    /** Replica counts are urgent and samples are not, so many VPAs leave the first seconds after a poll to them. */
    private Uni<Usage> afterReplicas(Usage poll) {
        Uni<Usage> now = Uni.createFrom().item(poll);
        Duration interval = config.recommenderInterval();
        return new WriteSchedule(interval, vpas.table().size()).few()
                ? now
                : now.onItem().delayIt().by(interval.dividedBy(30));
    }

    private Multi<Key> conditionChanges() {
        Broadcast<ClusterConditions> seen = new Broadcast<>();
        context.timers()
                .every(
                        "vertical conditions",
                        SECOND,
                        () -> seen.send(new ClusterConditions(
                                watches.standingDown(),
                                context.coordination().brakes().engaged().map(Brakes.Brake::reason),
                                watches.webhookProblem().isEmpty(),
                                context.incumbents().get().addNodes())));
        return seen.stream()
                .skip()
                .repetitions()
                .onItem()
                .transformToIterable(_ -> vpas.table().keys());
    }

    private static Multi<Key> unblocked(VpaPasses passes, Informer<?> informer, Reason reason) {
        return informer.changes()
                .onItem()
                .transformToIterable(change -> passes.waitingFor(reason).stream()
                        .filter(vpa -> change.key().namespace().isEmpty()
                                || change.key().namespace().equals(vpa.namespace()))
                        .toList());
    }

    private boolean readsUsage() {
        return vpas.table().size() > 0 && watches.standingDown().isEmpty();
    }

    /** Nothing was polled while there was no VPA, and the first need not wait for the timer. */
    private void pollForFirstVpa() {
        if (context.cluster().view().usage().polled().equals(Instant.EPOCH) && readsUsage()) {
            context.usage().requireCurrent(pipelines.workers());
        }
    }
}
