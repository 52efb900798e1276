package dev.trimtab.vertical.live;

import static java.util.Objects.requireNonNull;

import dev.trimtab.cluster.Change;
import dev.trimtab.cluster.Cluster;
import dev.trimtab.cluster.Informer;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.UsagePoller;
import dev.trimtab.coordination.Brakes;
import dev.trimtab.decision.CommonReason;
import dev.trimtab.decision.Reason;
import dev.trimtab.decision.Scaler;
import dev.trimtab.model.ClusterView;
import dev.trimtab.model.Key;
import dev.trimtab.model.Pod;
import dev.trimtab.model.Ref;
import dev.trimtab.model.Usage;
import dev.trimtab.pipeline.Pipeline;
import dev.trimtab.vertical.policy.VerticalReason;
import dev.trimtab.vertical.policy.Vpa;
import dev.trimtab.vertical.recommender.Advisor;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the leader, or an observer, adds: the passes, their triggers, the stored histories and the webhook's registration. */
public final class Leading {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Duration LONGEST_FINAL_SAVE = Duration.ofSeconds(17);
    private static final int VPAS_AT_ONCE = 4;

    /** What can hold every VPA at once, and changes with time rather than with an event. */
    private record Climate(
            Optional<String> standingDown,
            Optional<CommonReason> brake,
            boolean webhookReady,
            boolean othersAddNodes) {}

    private final Serving serving;
    private final Serving.Parts parts;
    private final UsagePoller usage;
    private final @Nullable Informer<StoredCheckpoint> checkpoints;
    private final HistoryStore store;
    private final VpaPasses passes;

    private @Nullable Climate climate;

    public Leading(Serving serving, UsagePoller usage) {
        this.serving = serving;
        this.parts = serving.parts;
        this.usage = usage;
        ClusterView view = parts.cluster().view();
        PrometheusHistory.Config prometheus = serving.live.prometheus();
        if (prometheus == null) {
            this.checkpoints = parts.cluster().watch(serving.live.scoped(Kind.VPA_CHECKPOINT), StoredCheckpoint::read);
            this.store = new Checkpoints(checkpoints);
        } else {
            this.checkpoints = null;
            this.store = new PrometheusHistory(prometheus, view, serving.scaler.targets());
        }
        this.passes = new VpaPasses(
                serving.scaler,
                serving.vpas,
                store,
                serving.config.recommenderInterval(),
                new VpaPasses.Doors(
                        view, parts.writes(), parts.coordination().brakes(), parts.journal(), serving.metrics),
                serving::standingDown);
    }

    /** The informers whose unreadable objects deserve a Warning. */
    public List<Informer<?>> informers() {
        return checkpoints == null ? List.of(serving.vpas) : List.of(serving.vpas, checkpoints);
    }

    public void start() {
        usage.neededWhile(
                this::readsUsage,
                () -> !advisors(advisor -> advisor.wantsPoll(parts.clock().instant()))
                        .isEmpty());
        KillWatch kills = new KillWatch(serving.scaler, parts.cluster().pods(), parts.clock());
        Pipeline<Key> pipeline = startPasses(kills);
        kills.start(parts.cluster().watch(MemoryEviction.QUERY.in(serving.live.onlyNamespace()), MemoryEviction::read));
        parts.cluster().pods().listen(change -> {
            if (change.after() == null) {
                parts.journal().forget(change.latest().ref().id());
            }
        });
        parts.timers().every("vertical climate", SECOND, () -> followClimate(pipeline));
        parts.timers().every("vertical metrics", SECOND.multipliedBy(5), serving.metrics::sum);
        Optional.ofNullable(serving.registration).ifPresent(this::keepRegistered);
        Optional.ofNullable(checkpoints).ifPresent(this::keepSwept);
    }

    public void stop() {
        passes.saveAll(parts.clock(), LONGEST_FINAL_SAVE);
    }

    private Pipeline<Key> startPasses(KillWatch kills) {
        Cluster cluster = parts.cluster();
        Informer<Vpa> vpas = serving.vpas;
        return parts.pipelines()
                .<Key>of(Scaler.VERTICAL, "sizing of pods")
                // Every cache counts: before the HPAs are known, a workload under one would be sized as if it had none.
                .needs(List.of(vpas, store, serving.caches, cluster.budgets(), cluster::waitingFor))
                .on(vpas.keys())
                .on(store.arrivals())
                .on(serving.vpasAbove(
                        vpas.changes().map(change -> change.latest().target())))
                .on(serving.vpasAbove(ownersOf(cluster.pods().changes().map(Change::latest))))
                .on(serving.vpasAbove(ownersOf(kills.victims())))
                .on(serving.workloadChanges(_ -> true))
                .on(serving.customOwnerChanges())
                .on(usage.polls()
                        .invoke(serving.metrics::polled)
                        .onItem()
                        .transformToUniAndMerge(this::afterReplicas)
                        .onItem()
                        .transformToIterable(_ -> advisors(Advisor::sampleDue)))
                .on(unblocking(cluster.budgets(), CommonReason.POD_DISRUPTION_BUDGET))
                .on(unblocking(cluster.quotas(), VerticalReason.QUOTA_EXCEEDED))
                .on(unblocking(cluster.limitRanges(), VerticalReason.REPLACEMENT_REFUSED))
                .on(unblocking(cluster.nodes(), VerticalReason.NO_ROOM))
                .debounce(Duration.ofMillis(50), Duration.ofMillis(500))
                .atLeastEvery(Collections.min(List.of(
                        serving.config.recommenderInterval(),
                        serving.config.updater().interval())))
                .concurrencyPerNamespace(VPAS_AT_ONCE, Key::namespace)
                .start((key, now) -> {
                    pollForFirstVpa();
                    return passes.run(key, now);
                });
    }

    private static Multi<Ref> ownersOf(Multi<Pod> pods) {
        return pods.filter(pod -> pod.owner() != null).map(pod -> requireNonNull(pod.owner()));
    }

    private Multi<Key> unblocking(Informer<?> informer, Reason reason) {
        return informer.changes()
                .onItem()
                .transformToIterable(change -> passes.waitingFor(reason).stream()
                        .filter(vpa -> change.key().namespace().isEmpty()
                                || change.key().namespace().equals(vpa.namespace()))
                        .toList());
    }

    /** Replica counts are urgent and samples are not, so many VPAs leave the first seconds after a poll to them. */
    private Uni<Usage> afterReplicas(Usage poll) {
        Uni<Usage> now = Uni.createFrom().item(poll);
        Duration interval = serving.config.recommenderInterval();
        return new Turns(interval, serving.vpas.table().size()).few()
                ? now
                : now.onItem().delayIt().by(interval.dividedBy(30));
    }

    private List<Key> advisors(Predicate<Advisor> which) {
        return serving.vpas.all().stream()
                .filter(vpa -> serving.scaler.advisor(vpa).filter(which).isPresent())
                .map(Vpa::key)
                .toList();
    }

    private boolean readsUsage() {
        return serving.vpas.table().size() > 0 && serving.standingDown().isEmpty();
    }

    /** Nothing was polled while there was no VPA, and the first need not wait for the timer. */
    private void pollForFirstVpa() {
        if (parts.cluster().view().usage().polled().equals(Instant.EPOCH) && readsUsage()) {
            usage.requireCurrent(parts.pipelines().workers());
        }
    }

    private synchronized void followClimate(Pipeline<Key> pipeline) {
        Climate before = climate;
        Climate now = new Climate(
                serving.standingDown(),
                parts.coordination().brakes().engaged().map(Brakes.Brake::reason),
                serving.webhookProblem().isEmpty(),
                parts.incumbents().addNodes());
        climate = now;
        if (!now.equals(before)) {
            serving.vpas.table().keys().forEach(pipeline::trigger);
        }
    }

    private void keepRegistered(Registration registration) {
        parts.pipelines()
                .<Key>of(Scaler.VERTICAL, "webhook's registration")
                .needs(registration.needs())
                .needs(List.of(serving.vpas, serving.caches))
                .on(registration.triggers())
                .debounce(Duration.ofMillis(100), SECOND)
                .atLeastEvery(SECOND.multipliedBy(10))
                .start((_, now) ->
                        registration.reconcile(parts.coordination().nodeShapes().addable(), now));
    }

    private void keepSwept(Informer<StoredCheckpoint> stored) {
        CheckpointSweeper sweeper = new CheckpointSweeper(
                stored,
                serving.vpas,
                parts.cluster().api(),
                parts.writes().background(),
                parts.journal(),
                () -> serving.standingDown().isPresent()
                        || parts.coordination().brakes().engaged().isPresent());
        parts.timers()
                .every(
                        "checkpoint sweep",
                        serving.live.sweepInterval(),
                        () -> sweeper.sweep(parts.clock().instant()));
    }
}
