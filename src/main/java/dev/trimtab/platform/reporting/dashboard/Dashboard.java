package dev.trimtab.platform.reporting.dashboard;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Resources;
import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.platform.reporting.Loopback;
import dev.trimtab.platform.reporting.Responses;
import dev.trimtab.platform.reporting.explain.Subjects;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Supplier;

/** Serves the page and its data to loopback callers. Nothing on it changes anything. */
public final class Dashboard {
    private static final String CHARTS = "META-INF/resources/webjars/uplot/1.6.30/dist/";
    private static final List<String> OWN_FILES =
            List.of("app.js", "charts.js", "dom.js", "feed.js", "groups.js", "workloads.js", "style.css");
    private static final Duration AUDIENCE_LINGERS = Duration.ofMinutes(5);

    private static final Duration LONGEST_GAP = Duration.ofSeconds(70);

    private final Journal journal;
    private final ClusterView view;
    private final Brakes brakes;
    private final Supplier<String> role;
    private final InstantSource clock;
    private final Loads loads;
    private volatile ForecastCurves forecasts = _ -> List.of();
    private volatile Instant lastViewed = Instant.EPOCH;
    private Instant sampled = Instant.EPOCH;

    @RegisterForReflection
    record WorkloadDetail(JsonNode history, List<ForecastCurves.Curve> forecasts) {}

    public Dashboard(Journal journal, ClusterView view, Brakes brakes, Supplier<String> role, InstantSource clock) {
        this.journal = journal;
        this.view = view;
        this.brakes = brakes;
        this.role = role;
        this.clock = clock;
        this.loads = new Loads(view);
    }

    public void drawForecastsFrom(ForecastCurves curves) {
        forecasts = curves;
    }

    /** Adds a point to every chart. */
    public void sample() {
        loads.sample(clock.instant());
    }

    /** The same after each poll of usage, and otherwise seldom, since a point costs a walk over every pod. */
    public synchronized void sampleIfDue() {
        Instant now = clock.instant();
        if (view.usage().polled().isAfter(sampled) || sampled.plus(LONGEST_GAP).isBefore(now)) {
            sample();
            sampled = clock.instant();
        }
    }

    /** Whether somebody is looking, which is a reason to poll usage even if no scaler needs it. */
    public boolean watched() {
        return clock.instant().isBefore(lastViewed.plus(AUDIENCE_LINGERS));
    }

    public void addTo(Router router) {
        file(router, "/", "dashboard/index.html");
        OWN_FILES.forEach(name -> file(router, "/assets/" + name, "dashboard/" + name));
        file(router, "/assets/uplot.js", CHARTS + "uPlot.iife.min.js");
        file(router, "/assets/uplot.css", CHARTS + "uPlot.min.css");
        router.get("/api/overview").handler(Loopback::only).blockingHandler(this::overview, false);
        router.get("/api/workload").handler(Loopback::only).blockingHandler(this::workload, false);
    }

    private void overview(RoutingContext request) {
        lastViewed = clock.instant();
        Responses.json(
                request,
                Overview.of(
                        role.get(), brakes.engaged().map(Brakes.Brake::message).orElse(null), journal.latest(), loads));
    }

    private void workload(RoutingContext request) {
        Ref.Id id = Subjects.identify(
                request.request().getParam("kind", ""),
                request.request().getParam("namespace", ""),
                request.request().getParam("name", ""));
        Responses.json(request, new WorkloadDetail(loads.historyOf(id), forecasts.of(id)));
    }

    private static void file(Router router, String path, String resource) {
        String type =
                "text/" + resource.substring(resource.lastIndexOf('.') + 1).replace("js", "javascript");
        router.get(path)
                .handler(Loopback::only)
                .blockingHandler(
                        request -> {
                            try {
                                var _ = request.response()
                                        .putHeader("Content-Type", type + "; charset=utf-8")
                                        .putHeader(
                                                "Content-Security-Policy",
                                                "default-src 'self'; img-src data:; frame-ancestors 'none'")
                                        .putHeader("Cache-Control", "no-cache")
                                        .end(Buffer.buffer(Resources.toByteArray(Resources.getResource(resource))));
                            } catch (IOException e) {
                                request.fail(e);
                            }
                        },
                        false);
    }
}
