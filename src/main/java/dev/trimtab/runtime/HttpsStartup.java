package dev.trimtab.runtime;

import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.platform.actuation.RateLimit;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.EventLoops;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.platform.reporting.EventWriter;
import dev.trimtab.platform.serving.HttpsServer;
import dev.trimtab.platform.threads.Pulse;
import io.vertx.core.Vertx;
import java.time.Duration;

/** Starts the HTTPS server and keeps its certificate current. Every replica does so, whether it leads or not. */
final class HttpsStartup {
    private final ScalerContext context;
    private final Reports reports;
    private final Writes anyReplica;

    HttpsStartup(ScalerContext context, Reports reports, RateLimit limit) {
        this.context = context;
        this.reports = reports;
        this.anyReplica = new Writes(
                context.cluster().api(), context.config().observe() ? Authority.OBSERVER : Authority.ALWAYS, limit);
    }

    HttpsServer start() {
        // On a loop of its own, an admission never waits for a list to be decrypted.
        Vertx loop = EventLoops.of(1);
        Pulse pulse = Pulse.expect("the event loop of the HTTPS server", Pulse.SHORT);
        loop.setPeriodic(5_000, _ -> pulse.beat());
        HttpsServer server = new HttpsServer(
                loop,
                context.config().https(),
                context.reachable(),
                context.cluster(),
                anyReplica,
                this::warn,
                context.clock());
        server.maintain();
        context.timers().every("certificate", Duration.ofSeconds(1), server::maintain);
        return server;
    }

    /** The journal makes Events only on the leader, and a CA is checked before there is one. */
    private void warn(Ref secret, String what) {
        Decision warning = Decision.hold(
                        context.clock().instant(),
                        context.config().acts(Scaler.VERTICAL) ? Scaler.VERTICAL : Scaler.PREDICTIVE,
                        secret,
                        CommonReason.CA_REPLACED,
                        what)
                .asWarning();
        reports.log(warning, false);
        new EventWriter(anyReplica).offer(warning);
    }
}
