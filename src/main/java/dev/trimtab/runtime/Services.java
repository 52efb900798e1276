package dev.trimtab.runtime;

import dev.trimtab.actuation.Writes;
import dev.trimtab.cluster.Cluster;
import dev.trimtab.cluster.Informer;
import dev.trimtab.cluster.UsagePoller;
import dev.trimtab.coordination.Coordination;
import dev.trimtab.decision.CommonReason;
import dev.trimtab.decision.Decision;
import dev.trimtab.decision.Scaler;
import dev.trimtab.model.Ref;
import dev.trimtab.pipeline.Pipelines;
import dev.trimtab.pipeline.Timers;
import dev.trimtab.reporting.Journal;
import dev.trimtab.reporting.dashboard.Dashboard;
import dev.trimtab.serving.HttpsServer;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.InstantSource;
import java.util.function.Supplier;

/**
 * What a {@link Wiring} hands out to its scaler's parts, each of which takes only what it needs.
 *
 * @param identity this replica's name in the Lease: its host name, which is its pod's, then {@code _} and a nonce
 * @param https starts the HTTPS server when first asked for it; not to be asked under {@code --observe}
 */
public record Services(
        CoreConfig config,
        String identity,
        Platform platform,
        Cluster cluster,
        UsagePoller usage,
        Writes writes,
        Journal journal,
        Pipelines pipelines,
        Coordination coordination,
        Dashboard dashboard,
        Supplier<HttpsServer> https,
        InstantSource clock) {

    public MeterRegistry metrics() {
        return platform.metrics();
    }

    public Timers timers() {
        return platform;
    }

    /** Gives each unreadable object of an informer a Warning. Call it in {@link Wiring#lead}. */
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
