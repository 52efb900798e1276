package dev.trimtab.platform.reporting.dashboard;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.coordination.ReplicaTargets;
import dev.trimtab.core.cost.Costs;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.PodUsage;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Usage;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.platform.reporting.DecisionRoutes;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.platform.reporting.StatusBoard;
import dev.trimtab.platform.reporting.explain.Explainer;
import dev.trimtab.platform.reporting.history.DecisionHistory;
import dev.trimtab.testing.Builders;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.ext.web.Router;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The real routes, over a journal and a view of 1,000 nodes and 5,000 workloads, a few of which are in trouble. */
final class DashboardScene implements AutoCloseable {
    static final String MARKUP = "<img src=x onerror=\"document.title='run'\"><b>bold</b>";

    enum Why implements Reason {
        NOT_UNDERUTILIZED,
        BLOCKED_BY_POD,
        STEADY,
        SUCCESSFUL_RESCALE,
        NOT_TRIGGER_SCALE_UP,
        FAILED_GET_EXTERNAL_METRIC,
        FAILED_GET_SCALE
    }

    final Journal journal = new Journal(Set.of());
    final int port;

    /** While set, requests get no answer, as from a process that is stopped. */
    volatile boolean frozen;

    private final Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    private final String longAgo = "'" + now.minusSeconds(600) + "'";
    private final ClusterView view = new ClusterView();
    private final Vertx vertx = Vertx.vertx();
    private final Router router = Router.router(vertx);
    private final Map<Key, PodUsage> usage = new HashMap<>();
    private volatile Duration ahead = Duration.ZERO;
    private HttpServer server;

    DashboardScene() {
        DecisionHistory history = new DecisionHistory(view);
        fill();
        journal.onChange(history::record);
        makeTrouble();
        view.usage(new Usage(now, usage, null));
        InstantSource clock = () -> Instant.now().plus(ahead);
        Brakes brakes = () -> Optional.of(new Brakes.Brake(CommonReason.PAUSED, "Paused: " + MARKUP));
        StatusBoard status = new StatusBoard(
                journal,
                view,
                new Outcomes(_ -> {}),
                new StatusBoard.Self("me", () -> "leader", brakes, Optional::empty),
                new SimpleMeterRegistry(),
                clock);
        Dashboard dashboard = new Dashboard(new Explainer(journal, history, view), status, clock);
        status.problems();
        dashboard.sample();
        ahead = Duration.ofSeconds(40);
        dashboard.sample();
        dashboard.drawRecommendationsFrom(
                _ -> Map.of("c", Resources.of(Quantity.parse("120m"), Quantity.parse("262144k"))));
        dashboard.drawForecastsFrom(id -> id.key().name().equals("app-7") ? List.of(forecast()) : List.of());
        dashboard.show(new Costs(Map.of("pool", new Costs.Cost(10, 4)), Map.of("shop", new Costs.Cost(6, 3))), true);
        router.route().handler(request -> {
            if (!frozen) {
                request.next();
            }
        });
        new DecisionRoutes(journal).addTo(router);
        dashboard.addTo(
                router,
                id -> Optional.of(new ReplicaTargets.Target(Kind.HPA.ref(id.key(), ""), 1, 2, List.of()))
                        .filter(_ -> id.key().name().equals("plain")));
        port = listen(0);
    }

    int listen(int wanted) {
        server = vertx.createHttpServer()
                .requestHandler(router)
                .listen(wanted, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        return server.actualPort();
    }

    void stopListening() {
        server.close().toCompletionStage().toCompletableFuture().join();
    }

    @Override
    public void close() {
        var _ = vertx.close();
    }

    static Ref deployment(String name) {
        return Kind.of(WorkloadKind.DEPLOYMENT).ref(new Key("shop", name), "");
    }

    Decision decide(String workload, Action action, Why reason, String message) {
        return Decision.of(
                        Instant.now().minusSeconds(1),
                        Scaler.HORIZONTAL,
                        Kind.HORIZONTAL_SCALER.ref(new Key("shop", workload), ""),
                        action,
                        reason,
                        message)
                .about(deployment(workload));
    }

    private void fill() {
        for (int i = 0; i < 1000; i++) {
            put("{kind: Node, metadata: {name: node-" + i
                    + "}, status: {capacity: {cpu: 4, memory: 16Gi}, conditions: [{type: Ready, status: 'True'}]}}");
            journal.record(Decision.hold(
                            now,
                            Scaler.NODES,
                            Kind.NODE.ref(Key.clusterWide("node-" + i), ""),
                            i == 5 ? Why.BLOCKED_BY_POD : Why.NOT_UNDERUTILIZED,
                            i == 5 ? MARKUP : "It is busy")
                    .with("group", "pool")
                    .with("gate", "PodsFitElsewhere"));
        }
        journal.record(Decision.hold(
                        now, Scaler.NODES, new Ref("", "NodeGroup", Key.clusterWide("pool"), ""), Why.STEADY, "Steady")
                .with("current", 1000)
                .with("target", 1000)
                .with("min", 1)
                .with("max", 2000));
        for (int i = 0; i < 5000; i++) {
            workload("Deployment", "app-" + i, 1, 1);
            pod("app-" + i, "pod-" + i, "node-" + i % 1000, "conditions: [{type: Ready, status: 'True'}]");
            journal.record(decide("app-" + i, Action.HOLD, Why.STEADY, "On target"));
        }
    }

    private void makeTrouble() {
        put("{kind: Node, metadata: {name: loner}}");
        workload("Deployment", "twin", 0, 0);
        workload("StatefulSet", "twin", 0, 0);
        workload("Deployment", "plain", 0, 0);
        workload("Deployment", "held", 2, 6);
        put(
                "{kind: ResourceQuota, metadata: {namespace: shop, name: team}, spec: {hard: {pods: 2}}, status: {hard: {pods: 2}, used: {pods: 2}}}");
        workload("Deployment", "pending", 0, 6);
        for (int i = 0; i < 6; i++) {
            pod(
                    "pending",
                    "pending-" + i,
                    "",
                    "conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable}]");
            journal.record(Decision.hold(
                    now,
                    Scaler.NODES,
                    Kind.POD.ref(new Key("shop", "pending-" + i), ""),
                    Why.NOT_TRIGGER_SCALE_UP,
                    "No group has 64 cores"));
        }
        journal.record(decide("pending", Action.HOLD, Why.STEADY, "Replicas stay at 6"));
        workload("Deployment", "growing", 1, 1);
        pod(
                "growing",
                "growing-0",
                "node-1",
                "containerStatuses: [{name: c, resources: {requests: {cpu: 50m, memory: 1Gi}}}], conditions: [{type: PodResizePending, status: 'True', reason: Deferred, message: no room on the node, lastTransitionTime: "
                        + longAgo + "}]");
        journal.record(decide("app-1", Action.HOLD, Why.FAILED_GET_EXTERNAL_METRIC, "no series " + MARKUP)
                .asWarning());
        journal.record(decide("app-2", Action.HOLD, Why.FAILED_GET_SCALE, "the target was missing")
                .asWarning());
        journal.record(decide("app-2", Action.HOLD, Why.STEADY, "On target"));
    }

    /** It was 10% too high for an hour. */
    private ForecastCurves.Curve forecast() {
        return ForecastCurves.Curve.of(
                "queue",
                IntStream.range(-12, 12)
                        .mapToObj(step -> {
                            long second = now.getEpochSecond() + 300L * step;
                            return step < 0
                                    ? new ForecastCurves.Point(second, 10.0, 11.0, null, null, null)
                                    : new ForecastCurves.Point(second, null, 20.0 + step, null, 15.0, 40.0);
                        })
                        .toList(),
                now);
    }

    private void workload(String kind, String name, int ready, int wanted) {
        put("{kind: " + kind + ", metadata: {namespace: shop, name: " + name + "}, spec: {replicas: " + wanted
                + "}, status: {readyReplicas: " + ready + "}}");
    }

    private void pod(String owner, String name, String node, String status) {
        put("{kind: Pod, metadata: {namespace: shop, name: " + name + ", creationTimestamp: " + longAgo
                + ", ownerReferences: [{kind: Deployment, name: " + owner + ", controller: true}]},"
                + " spec: {nodeName: '" + node
                + "', containers: [{name: c, resources: {requests: {cpu: 250m, memory: 1Gi}}}]}, status: {" + status
                + "}}");
        Key key = new Key("shop", name);
        usage.put(key, new PodUsage(key, now, Duration.ZERO, List.of(new PodUsage.ContainerUsage("c", 100, 1 << 29))));
    }

    private void put(String object) {
        Views.put(view, Builders.merged(object));
    }
}
