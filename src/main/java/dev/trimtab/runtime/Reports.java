package dev.trimtab.runtime;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.platform.reporting.DecisionLog;
import dev.trimtab.platform.reporting.DecisionRoutes;
import dev.trimtab.platform.reporting.EventWriter;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.platform.reporting.MetricsRoute;
import dev.trimtab.platform.reporting.StatusBoard;
import dev.trimtab.platform.reporting.explain.ExplainRoute;
import dev.trimtab.platform.reporting.explain.Explainer;
import dev.trimtab.platform.serving.Access;
import dev.trimtab.platform.serving.ClientAuthentication;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Connects the journal to everything that renders it: the log, metrics, Events, explanations and the dashboard. */
final class Reports implements AutoCloseable {
    private static final String REAL = "trimtab.decisions";
    private static final String OBSERVED = "trimtab.observed.decisions";

    /** These are as real under {@code --observe} as without it. */
    private static final Set<Reason> ABOUT_TRIMTAB =
            Set.of(CommonReason.PASS_FAILED, CommonReason.UNREADABLE, CommonReason.DISAGREES);

    private final EventWriter events;
    private final boolean logsJson;

    Reports(ScalerContext context, Explainer explainer, StatusBoard status) {
        logsJson = context.config().logsJson();
        Journal journal = context.journal();
        MeterRegistry metrics = context.metrics();
        Cluster cluster = context.cluster();
        BooleanSupplier acting = () -> context.writes().refusal().isEmpty();

        events = new EventWriter(context.writes().background());
        journal.onChange(decision -> log(decision, journal.observing(decision.scaler())));

        FunctionCounter.builder("trimtab.history.dropped", explainer.history(), history -> (double) history.dropped())
                .description("Decisions that came faster than the history may keep them")
                .register(metrics);
        journal.onChange(decision -> decisions(
                        metrics,
                        journal.observing(decision.scaler()) && !ABOUT_TRIMTAB.contains(decision.reason())
                                ? OBSERVED
                                : REAL,
                        decision.scaler(),
                        decision.action(),
                        decision.reason())
                .increment());
        // An alert on a counter's increase needs a series from before the first event.
        for (Scaler scaler : Scaler.values()) {
            Stream.of(CommonReason.PASS_FAILED, CommonReason.UNREADABLE)
                    .forEach(reason -> decisions(metrics, REAL, scaler, Action.HOLD, reason));
            decisions(metrics, REAL, scaler, Action.CHECK, CommonReason.EXPECTATION_FAILED);
        }
        for (Scaler scaler : context.config().scalers()) {
            Gauge.builder(
                            "trimtab.standing.down",
                            () -> journal.stands(Decision.wholeScaler(scaler).id(), CommonReason.STANDING_DOWN) ? 1 : 0)
                    .description("1 while a scaler leaves its job to the program that it replaces")
                    .tag("scaler", scaler.label())
                    .register(metrics);
        }
        journal.onNotice(events::offer);

        flag(metrics, "trimtab.leader", "1 on the replica that acts", acting);
        flag(metrics, "trimtab.observing", "1 under --observe, where no replica acts", context.config()::observe);
        flag(
                metrics,
                "trimtab.paused",
                "1 while shrinking and evictions are paused",
                () -> context.pauses().ofCluster().isPresent());
        flag(
                metrics,
                "trimtab.view.stale",
                "1 while a watch is not current, and nothing shrinks",
                () -> cluster.staleness().isPresent());
        Gauge.builder(
                        "trimtab.disruptions.available",
                        () -> cluster.waitingFor().isEmpty()
                                ? context.coordination()
                                        .disruptions()
                                        .available(context.clock().instant())
                                : Double.NaN)
                .description("How many more pods resizes and drains may evict now")
                .register(metrics);

        var http = context.platform().http();
        Access access = new Access(cluster.api(), () -> ClientAuthentication.NONE);
        new MetricsRoute(context.platform()::scrape, token -> access.allowsBearer(token, MetricsRoute.PATH))
                .addTo(http);
        new DecisionRoutes(journal).addTo(http);
        new ExplainRoute(
                        explainer,
                        cluster.api(),
                        () -> context.config().observe() || acting.getAsBoolean(),
                        context.clock())
                .addTo(http);
        status.addTo(http);
        context.dashboard().addTo(http, context.coordination().replicaTargets());
        context.usage().neededWhile(context.dashboard()::watched);
        // Cluster Autoscaler's and VPA's probes use this path.
        http.get("/health-check").handler(request -> request.reroute("/q/health/live"));
    }

    void log(Decision decision, boolean observed) {
        if (logsJson) {
            DecisionLog.writeJson(decision, observed);
        } else {
            DecisionLog.write(decision, observed);
        }
    }

    @Override
    public void close() {
        events.close();
    }

    private static Counter decisions(MeterRegistry metrics, String name, Scaler scaler, Action action, Reason reason) {
        return metrics.counter(name, "scaler", scaler.label(), "action", action.label(), "reason", reason.code());
    }

    private static void flag(MeterRegistry metrics, String name, String help, BooleanSupplier value) {
        Gauge.builder(name, () -> value.getAsBoolean() ? 1 : 0)
                .description(help)
                .register(metrics);
    }
}
