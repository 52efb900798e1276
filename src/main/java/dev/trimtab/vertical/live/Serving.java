package dev.trimtab.vertical.live;

import dev.trimtab.actuation.InstallationOwner;
import dev.trimtab.actuation.Writes;
import dev.trimtab.cluster.Broadcast;
import dev.trimtab.cluster.Change;
import dev.trimtab.cluster.Cluster;
import dev.trimtab.cluster.Informer;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.Source;
import dev.trimtab.coordination.Coordination;
import dev.trimtab.coordination.NodeShapes;
import dev.trimtab.coordination.Placements;
import dev.trimtab.decision.Scaler;
import dev.trimtab.incumbent.Incumbents;
import dev.trimtab.model.Key;
import dev.trimtab.model.Ref;
import dev.trimtab.model.Workload;
import dev.trimtab.pipeline.Pipelines;
import dev.trimtab.pipeline.Timers;
import dev.trimtab.reporting.Journal;
import dev.trimtab.serving.HttpsServer;
import dev.trimtab.vertical.VerticalConfig;
import dev.trimtab.vertical.VerticalScaler;
import dev.trimtab.vertical.policy.Vpa;
import dev.trimtab.vertical.target.Targets;
import dev.trimtab.vertical.updater.Surroundings;
import io.micrometer.core.instrument.MeterRegistry;
import io.smallrye.mutiny.Multi;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** What every replica runs: the watches that admission needs, the brain, and the webhook. */
public final class Serving {
    /** The process's shared parts. A scaler that is only observed gets no HTTPS server. */
    public record Parts(
            Cluster cluster,
            Writes writes,
            Journal journal,
            Pipelines pipelines,
            Timers timers,
            Coordination coordination,
            MeterRegistry metrics,
            Incumbents incumbents,
            InstallationOwner owner,
            @Nullable HttpsServer https,
            InstantSource clock) {}

    private static final Logger LOG = Logger.getLogger(Serving.class);

    final VerticalConfig config;
    final LiveConfig live;
    final Parts parts;
    final Informer<Vpa> vpas;
    final CustomOwners customOwners;
    final VerticalScaler scaler;
    final VerticalMetrics metrics;
    final @Nullable Registration registration;
    final Source caches;

    public Serving(VerticalConfig config, LiveConfig live, Parts parts, Placements placements) {
        Cluster cluster = parts.cluster();
        HttpsServer https = parts.https();
        this.config = config;
        this.live = live;
        this.parts = parts;
        this.vpas = cluster.watch(live.scoped(Kind.VPA), new VpaReader(live.gates())::read);
        this.customOwners = new CustomOwners(cluster, config.recommenderInterval());
        this.metrics = new VerticalMetrics(parts.metrics());
        this.registration = https == null
                ? null
                : new Registration(cluster, https, live, parts.writes(), parts.owner(), parts.clock());
        List<Source> sources =
                new ArrayList<>(List.of(cluster.pods(), cluster.nodes(), cluster.limitRanges(), cluster.quotas()));
        sources.addAll(cluster.allWorkloads());
        sources.add(parts.incumbents());
        this.caches = Source.all(sources);
        this.scaler = new VerticalScaler(
                config,
                cluster.view(),
                vpas.table(),
                parts.coordination(),
                new VerticalScaler.Ports(
                        customOwners::get,
                        new Shapes(),
                        new Surroundings.Ports(placements, BoostJson::restore, this::webhookProblem),
                        https == null));
    }

    public void start() {
        parts.pipelines()
                .<Key>of(Scaler.VERTICAL, "reader of custom owners")
                .needs(List.of(vpas, caches))
                .on(vpas.keys())
                .on(workloadChanges(workload -> workload.owner() != null && !Targets.builtIn(workload.owner())))
                .on(customOwnerChanges())
                .concurrencyPerNamespace(1, Key::namespace)
                .start((key, now) -> customOwners.refresh(
                        vpas.get(key)
                                .map(vpa -> scaler.targets().chainFrom(vpa.target()))
                                .orElse(List.of()),
                        now));
        HttpsServer https = parts.https();
        if (https != null) {
            Reviews reviews = new Reviews(
                    scaler,
                    live.gates(),
                    () -> notServing().isEmpty() && standingDown().isEmpty(),
                    parts.journal()::record,
                    parts.clock(),
                    (kind, failure) ->
                            LOG.warnf("A %s was admitted as it came, because its review failed: %s", kind, failure));
            new WebhookRoute(reviews, metrics).addTo(https.router());
        }
    }

    /** The cache that the webhook still waits for. Without the CRD there is nothing to wait for. */
    public Optional<String> notServing() {
        return vpas.absent() ? Optional.empty() : vpas.waitingFor().or(caches::waitingFor);
    }

    /** An observer runs beside upstream on purpose, and never stands down. */
    public Optional<String> standingDown() {
        return registration == null ? Optional.empty() : parts.incumbents().of(Scaler.VERTICAL);
    }

    Optional<String> webhookProblem() {
        return registration == null ? Optional.empty() : registration.problem();
    }

    Multi<Key> workloadChanges(Predicate<Workload> matters) {
        return vpasAbove(Broadcast.merged(parts.cluster().allWorkloads().stream()
                        .map(Informer::changes)
                        .toList())
                .map(Change::latest)
                .filter(matters)
                .map(Workload::ref));
    }

    Multi<Key> customOwnerChanges() {
        return customOwners
                .changes()
                .onItem()
                .transformToIterable(owner -> vpas.all().stream()
                        .filter(vpa -> scaler.targets().chainFrom(vpa.target()).stream()
                                .anyMatch(link -> link.id().equals(owner.id())))
                        .map(Vpa::key)
                        .toList());
    }

    Multi<Key> vpasAbove(Multi<Ref> owners) {
        return owners.onItem()
                .transformToIterable(owner ->
                        scaler.targets().above(owner).stream().map(Vpa::key).toList());
    }

    /** A standby knows the groups from what the leader has published. */
    private final class Shapes implements NodeShapes {
        @Override
        public List<Shape> addable() {
            return registration == null || parts.writes().refusal().isEmpty()
                    ? parts.coordination().nodeShapes().addable()
                    : registration.publishedShapes();
        }

        @Override
        public boolean addedByOthers() {
            return parts.incumbents().addNodes();
        }
    }
}
