package dev.trimtab.scaler.vertical.live;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.coordination.NodeShapes;
import dev.trimtab.core.coordination.Placements;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Volume;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.scheduling.SchedulerPlacements;
import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.platform.cluster.Broadcast;
import dev.trimtab.platform.cluster.Change;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.DeviceWatch;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Source;
import dev.trimtab.platform.cluster.StorageWatch;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.platform.pipeline.Pass;
import dev.trimtab.scaler.vertical.VerticalConfig;
import dev.trimtab.scaler.vertical.VerticalScaler;
import dev.trimtab.scaler.vertical.recommender.Advisor;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.spec.VpaReader;
import dev.trimtab.scaler.vertical.updater.UpdaterContext;
import io.smallrye.mutiny.Multi;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What admission needs on every replica: the watches, and the scaler that reads them. */
public final class VerticalWatches {
    private final ScalerContext context;
    private final Informer<Vpa> vpas;
    private final CustomOwners customOwners;
    private final VerticalScaler scaler;
    private final Source caches;

    /** Null for an observer. */
    private final @Nullable WebhookRegistration registration;

    public VerticalWatches(ScalerContext context, VerticalConfig config, VerticalLiveConfig live) {
        Cluster cluster = context.cluster();
        this.context = context;
        this.vpas = cluster.watch(live.scoped(Kind.VPA), new VpaReader(live.gates())::read);
        this.customOwners = new CustomOwners(cluster, config.recommenderInterval());
        this.registration = context.config().acts(Scaler.VERTICAL)
                ? new WebhookRegistration(
                        cluster, context.https().get(), live, context.writes(), context.owner(), context.clock())
                : null;
        this.caches = Source.all(List.of(
                cluster.pods(),
                cluster.nodes(),
                cluster.limitRanges(),
                cluster.quotas(),
                Source.all(cluster.allWorkloads()),
                context.incumbents().get()));
        this.scaler = new VerticalScaler(
                config,
                cluster.view(),
                vpas.table(),
                context.coordination(),
                new VerticalScaler.Ports(
                        customOwners::get,
                        new Shapes(),
                        new UpdaterContext.Ports(placements(cluster), BoostJson::restore, this::webhookProblem),
                        registration == null));
    }

    public Informer<Vpa> vpas() {
        return vpas;
    }

    public VerticalScaler scaler() {
        return scaler;
    }

    public Source caches() {
        return caches;
    }

    public Optional<WebhookRegistration> registration() {
        return Optional.ofNullable(registration);
    }

    /** An observer runs beside upstream on purpose, and never stands down. */
    public Optional<String> standingDown() {
        return registration().flatMap(_ -> context.incumbents().get().of(Scaler.VERTICAL));
    }

    public Optional<String> webhookProblem() {
        return registration().flatMap(WebhookRegistration::problem);
    }

    public Pass.Result readCustomOwners(Key vpa, Instant now) {
        return customOwners.refresh(
                vpas.get(vpa)
                        .map(found -> scaler.targets().chainFrom(found.target()))
                        .orElse(List.of()),
                now);
    }

    public Multi<Key> workloadChanges(Predicate<Workload> matters) {
        return vpasAbove(Broadcast.merged(context.cluster().allWorkloads().stream()
                        .map(Informer::changes)
                        .toList())
                .map(Change::latest)
                .filter(matters)
                .map(Workload::ref));
    }

    public Multi<Key> customOwnerChanges() {
        return customOwners
                .changes()
                .onItem()
                .transformToIterable(owner -> vpas.all().stream()
                        .filter(vpa -> scaler.targets().chainFrom(vpa.target()).stream()
                                .anyMatch(link -> link.id().equals(owner.id())))
                        .map(Vpa::key)
                        .toList());
    }

    public Multi<Key> vpasOf(Multi<Pod> pods) {
        return vpasAbove(pods.filter(pod -> pod.owner() != null).map(pod -> requireNonNull(pod.owner())));
    }

    public Multi<Key> vpasAbove(Multi<Ref> owners) {
        return owners.onItem()
                .transformToIterable(owner ->
                        scaler.targets().above(owner).stream().map(Vpa::key).toList());
    }

    public List<Key> vpasWhose(Predicate<Advisor> advisor) {
        return vpas.all().stream()
                .filter(vpa -> scaler.advisor(vpa).filter(advisor).isPresent())
                .map(Vpa::key)
                .toList();
    }

    /** Storage is watched only once a pod with claims has outgrown its node. */
    private static Placements placements(Cluster cluster) {
        Storage none = new Storage();
        return new SchedulerPlacements(cluster.view(), pod -> {
            if (!pod.spec().resourceClaims().isEmpty()
                    && cluster.shared(DeviceWatch.class, DeviceWatch::new)
                            .waitingFor()
                            .isPresent()) {
                return Optional.empty();
            }
            if (pod.spec().volumes().stream().allMatch(Volume.Local.class::isInstance)) {
                return Optional.of(none);
            }
            StorageWatch watch = cluster.shared(StorageWatch.class, StorageWatch::new);
            return watch.waitingFor().isEmpty() ? Optional.of(watch.storage()) : Optional.empty();
        });
    }

    /** A standby knows the groups from what the leader has published. */
    private final class Shapes implements NodeShapes {
        @Override
        public List<Shape> addable() {
            return registration == null || context.writes().refusal().isEmpty()
                    ? context.coordination().nodeShapes().addable()
                    : registration.publishedShapes();
        }

        @Override
        public boolean addedByOthers() {
            return context.incumbents().get().addNodes();
        }
    }
}
