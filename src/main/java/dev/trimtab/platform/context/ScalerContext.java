package dev.trimtab.platform.context;

import dev.trimtab.core.coordination.Coordination;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.actuation.InstallationOwner;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.UsagePoller;
import dev.trimtab.platform.incumbent.Incumbents;
import dev.trimtab.platform.pipeline.Pipelines;
import dev.trimtab.platform.pipeline.Timers;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.platform.reporting.dashboard.Dashboard;
import dev.trimtab.platform.serving.HttpsServer;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What a {@link ScalerController} hands out to its scaler's parts, each of which takes only what it needs.
 *
 * @param identity this replica's name in the Lease: its host name, which is its pod's, then {@code _} and a nonce
 * @param inCluster whether this process runs in a pod of the cluster that it scales
 * @param incumbents starts the search for other autoscalers when first asked for it
 * @param https starts the HTTPS server when first asked for it; not to be asked under {@code --observe}
 */
public record ScalerContext(
        CoreConfig config,
        String identity,
        boolean inCluster,
        Platform platform,
        MeterRegistry metrics,
        Timers timers,
        Cluster cluster,
        UsagePoller usage,
        Writes writes,
        Journal journal,
        Pipelines pipelines,
        Coordination coordination,
        Pauses pauses,
        Dashboard dashboard,
        InstallationOwner owner,
        Supplier<Incumbents> incumbents,
        Supplier<HttpsServer> https,
        InstantSource clock) {

    /** The same for a scaler whose writes, or whose part in the coordination, are restricted. */
    public ScalerContext with(Writes ownWrites, Coordination ownCoordination) {
        return new ScalerContext(
                config,
                identity,
                inCluster,
                platform,
                metrics,
                timers,
                cluster,
                usage,
                ownWrites,
                journal,
                pipelines,
                ownCoordination,
                pauses,
                dashboard,
                owner,
                incumbents,
                https,
                clock);
    }

    /** Whether the API server can call this process. */
    public boolean reachable() {
        return inCluster || config.https().endpoint().external();
    }

    public String podName() {
        return identity.substring(0, identity.lastIndexOf('_'));
    }

    /** Empty outside the cluster. */
    public Optional<Key> pod() {
        return inCluster
                ? Optional.of(new Key(
                        Objects.requireNonNullElse(platform.client().getNamespace(), config.namespace()), podName()))
                : Optional.empty();
    }

    /** Whether no replica will take over from this one, because its workload is gone or scaled to zero. */
    public boolean lastReplica() {
        ClusterView view = cluster.view();
        return pod().flatMap(view.pods()::get)
                .map(view::ownersOf)
                .filter(owners -> !owners.isEmpty())
                .map(List::getLast)
                .filter(owner -> WorkloadKind.named(owner.kind()).isPresent())
                .map(owner -> view.workload(owner.id()).map(Workload::replicas).orElse(0) == 0)
                .orElse(false);
    }

    /** Says once a second whether a scaler stands down, and for whom. */
    public void reportStandingDown(Scaler scaler, Supplier<Optional<String>> incumbent) {
        String topic = "incumbent";
        Ref whole = Decision.wholeScaler(scaler);
        timers().every(
                        scaler.label() + " " + topic,
                        Duration.ofSeconds(1),
                        () -> incumbent
                                .get()
                                .ifPresentOrElse(
                                        why -> journal.record(Decision.hold(
                                                        clock.instant(), scaler, whole, CommonReason.STANDING_DOWN, why)
                                                .onTopic(topic)
                                                .asWarning()),
                                        () -> journal.forget(scaler, whole.id(), topic)));
    }

    /** Gives each unreadable object of an informer a Warning. Call it in {@link ScalerController#lead}. */
    public void warnOfUnreadable(Scaler scaler, Informer<?> informer) {
        String topic = "readable";
        informer.onUnreadable(refusal -> journal.record(Decision.hold(
                        clock.instant(),
                        scaler,
                        refusal.object(),
                        CommonReason.UNREADABLE,
                        "Ignored until it is corrected: " + refusal.problem())
                .onTopic(topic)
                .asWarning()));
        informer.listen(change -> {
            if (change.before() == null) {
                journal.forget(scaler, new Ref.Id(informer.kind().kind(), change.key()), topic);
            }
        });
    }
}
